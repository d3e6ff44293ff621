import { useState } from "preact/hooks";

import { undoableChange, useCall } from "../../api";
import type { CodedEntity, Coding } from "../../api/generated";
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  Empty,
  EntityLink,
  Facts,
  Form,
  Loaded,
  Notice,
  Segmented,
  Stat,
  SubmitOrCancel,
  Table,
  entityCount,
  number,
  type Column,
} from "../../kit";
import { refOf } from "../../parts/entities/names";
import { alphaText, answerText } from "./figures";

const isOpen = (entity: CodedEntity) => !entity.is_settled && entity.lru !== null;
const refOfCoded = ({ id, lru, name }: CodedEntity) => refOf({ id, lru: lru!, name });
const tagsSeen = ({ category }: Coding, entities: CodedEntity[]) =>
  Object.fromEntries(entities.map((each) => [refOfCoded(each), { [category]: each.tags }]));

/** A closed coding: its agreement, the answers side by side, and settling them. */
export function Results({ name }: { name: string }) {
  const results = useCall("getCodingResults", { name });
  const [shown, setShown] = useState<"differences" | "all">("differences");
  const [deciding, setDeciding] = useState<CodedEntity>();
  return (
    <Loaded answer={results}>
      {({ coding, entities }) => {
        const toTag = entities.filter((each) => isOpen(each) && each.agreed);
        const agreed = toTag.length;
        const differences = entities.filter((each) => isOpen(each) && !each.agreed);
        const rows = shown === "all" ? entities : differences;
        const settle = () =>
          undoableChange(
            "settleCoding",
            { name, was: tagsSeen(coding, toTag) },
            (count) => `Tagged ${entityCount(count)}.`,
          );
        return (
          <>
            <Agreement coding={coding} settled={entities.filter((e) => e.is_settled).length} />
            <div class="row">
              <Segmented
                label="Show"
                value={shown}
                onChange={setShown}
                options={[
                  ["differences", `To decide (${number(differences.length)})`],
                  ["all", `All (${number(entities.length)})`],
                ]}
              />
              <span class="push" />
              {agreed > 0 && (
                <Button writes kind="primary" icon="check" onClick={settle}>
                  Tag the {number(agreed)} agreed on
                </Button>
              )}
            </div>
            {rows.length ? (
              <Table
                label="Answers"
                rows={rows}
                maxRows={12}
                columns={columns(coding, setDeciding)}
              />
            ) : (
              <Empty icon="check" title="No difference is left to decide" />
            )}
            {deciding && (
              <DecisionDialog
                coding={coding}
                entity={entities.find(({ id }) => id === deciding.id) ?? deciding}
                onClose={() => setDeciding(undefined)}
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Agreement({ coding, settled }: { coding: Coding; settled: number }) {
  const { alpha, low, high, entities, unanimous, by_value } = coding.reliability!;
  const interval = low !== null && `95% interval: ${alphaText(low)} to ${alphaText(high)}`;
  const undefinedWhy = entities ? "Only one answer was ever given." : "Nothing has two answers.";
  const used = Object.entries(by_value).filter(([, each]) => each !== null);
  return (
    <>
      <div class="stats">
        <Stat
          label="Krippendorff’s alpha"
          value={alphaText(alpha)}
          note={alpha === null ? undefinedWhy : interval}
        />
        <Stat
          label="Unanimous"
          value={`${number(unanimous)} of ${number(entities)}`}
          note="with two answers or more"
        />
        <Stat label="Settled" value={`${number(settled)} of ${number(coding.entities)}`} />
      </div>
      {used.length > 0 && (
        <p class="muted">
          Alpha by value: {used.map(([value, each]) => `${value} ${alphaText(each)}`).join(" · ")}
        </p>
      )}
    </>
  );
}

const columns = (coding: Coding, decide: (entity: CodedEntity) => void): Column<CodedEntity>[] => [
  {
    title: "Web entity",
    width: "2fr",
    cell: ({ id, lru, name }) => (lru ? <EntityLink entity={id}>{name}</EntityLink> : name),
  },
  ...Object.keys(coding.coders).map((coder) => ({
    title: coder,
    cell: ({ answers }: CodedEntity) =>
      Object.hasOwn(answers, coder) && answerText(answers[coder]!),
  })),
  {
    title: "Tag",
    cell: ({ tags, is_settled }) =>
      is_settled ? <Badge tone="good">{answerText(tags)}</Badge> : tags.join(", "),
  },
  {
    title: "Decision",
    header: "",
    width: 96,
    cell: (entity) =>
      entity.lru ? (
        <Button small writes label={`Decide on ${entity.name}`} onClick={() => decide(entity)}>
          Decide
        </Button>
      ) : (
        <Badge title="It has been merged or deleted.">gone</Badge>
      ),
  },
];

function DecisionDialog(props: { coding: Coding; entity: CodedEntity; onClose(): void }) {
  const { coding, entity, onClose } = props;
  // Decisions become tags, so they follow today's codebook.
  const today = useCall("getCodebooks", {}).data?.find((each) => each.category === coding.category);
  const { values, single } = today && Object.keys(today.values).length ? today : coding.codebook;
  const [chosen, setChosen] = useState(entity.tags.length ? entity.tags : (entity.agreed ?? []));
  // The tags that the form started from. If they have changed since, settling asks first.
  const [start, setStart] = useState(entity);
  const hasChanged = JSON.stringify(start.tags) !== JSON.stringify(entity.tags);
  const tick = (value: string, isOn: boolean) =>
    setChosen([
      ...(single ? [] : chosen.filter((each) => each !== value)),
      ...(isOn ? [value] : []),
    ]);
  const settle = async () => {
    const decisions = { [refOfCoded(entity)]: chosen };
    const params = { name: coding.name, decisions, was: tagsSeen(coding, [start]) };
    if (await undoableChange("settleCoding", params, `Settled ${entity.name}.`)) onClose();
  };
  return (
    <Dialog title={`Decide on ${entity.name}`} onClose={onClose}>
      <Facts facts={Object.entries(entity.answers).map(([coder, a]) => [coder, answerText(a)])} />
      <Form onSubmit={settle}>
        {Object.entries(values).map(([value, definition]) => (
          <Checkbox
            key={value}
            label={value}
            hint={definition}
            value={chosen.includes(value)}
            onChange={(isOn) => tick(value, isOn)}
          />
        ))}
        {hasChanged && (
          <Notice
            tone="warning"
            action={
              <Button small onClick={() => setStart(entity)}>
                Let mine replace it
              </Button>
            }
          >
            It was tagged elsewhere meanwhile, and now has: {answerText(entity.tags)}.
          </Notice>
        )}
        <SubmitOrCancel onCancel={onClose}>
          {chosen.length ? "Settle" : "Settle with no value"}
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
