import type { TopicDifference, TrackingComparison } from "../../api/generated";
import { Card, Select, pValue } from "../../kit";
import { CsvButton } from "../../parts/studies/CsvButton";
import { useParam } from "../../state";
import { fixed, measureName, signed } from "./figures";

/** A plot of how much more or less each topic's sections are tracked than home pages. */
export function Differences({ comparison }: { comparison: TrackingComparison }) {
  const measures = [...new Set(comparison.differences.map((row) => row.measure))];
  const [wanted, setMeasure] = useParam("measure", "third_parties");
  const measure = measures.includes(wanted) ? wanted : "third_parties";
  const rows = comparison.differences
    .filter((row) => row.measure === measure)
    .toSorted((one, other) => other.difference - one.difference);
  const ends = rows.flatMap((row) => [row.low ?? 0, row.high ?? 0, row.difference]);
  const reach = Math.ceil(Math.max(1, ...ends.map(Math.abs)));
  return (
    <Card
      title="Each topic against home pages"
      lead="The mean difference within a site, with its 95% interval. A filled mark is significant, by a signed-rank test adjusted for the number of topics."
      actions={
        <>
          <Select
            hideLabel
            label="Measure"
            value={measure}
            onChange={setMeasure}
            options={measures.map((each) => [each, measureName(each)] as const)}
          />
          <CsvButton table="differences" only={{ method: comparison.method, measure }} />
        </>
      }
    >
      <table class="plain trackers-differences">
        <thead>
          <tr>
            <th>Topic</th>
            <th class="numeric">Sites</th>
            <th class="numeric">Home</th>
            <th class="numeric">Section</th>
            <th class="trackers-plot">
              <span class="trackers-axis">
                <span>−{reach}</span>
                <span>as at home</span>
                <span>+{reach}</span>
              </span>
            </th>
            <th class="numeric">Difference</th>
            <th class="numeric">Adjusted p</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.topic} class={row.significant ? "significant" : ""}>
              <td>{row.topic}</td>
              <td class="numeric">{row.sites}</td>
              <td class="numeric">{fixed(row.home_mean)}</td>
              <td class="numeric">{fixed(row.topic_mean)}</td>
              <td class="trackers-plot">
                <Interval row={row} reach={reach} />
              </td>
              <td class="numeric">{signed(row.difference)}</td>
              <td class="numeric">{pValue(row.p_adjusted)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Interval({ row, reach }: { row: TopicDifference; reach: number }) {
  const at = (value: number) => `${50 + (value / reach) * 47}%`;
  const { difference, low, high } = row;
  const hasInterval = low !== null && high !== null;
  return (
    <svg role="img" class={difference < 0 ? "fewer" : "more"}>
      <title>{hasInterval ? `From ${signed(low)} to ${signed(high)}` : "One site only"}</title>
      <line class="zero" x1="50%" x2="50%" y2="100%" />
      {hasInterval && <line x1={at(low)} x2={at(high)} y1="50%" y2="50%" />}
      <circle cx={at(difference)} cy="50%" r={5} />
    </svg>
  );
}
