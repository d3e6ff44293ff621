// The filters that searches, concordances and keywords share. They are kept in the address.
import { call, refresh, useCall } from "../../api";
import {
  Button,
  Checkbox,
  EntityLink,
  Notice,
  STATUSES,
  Select,
  TextField,
  counted,
  languageName,
} from "../../kit";
import { setQuery, useParam, useRoute } from "../../state";
import { PastNotice, WaveSelect } from "../time/waves";
import { CatchUp } from "./steady";
import { TagFilter, tagQuery } from "./TagFilter";

const NAMES = [
  "entity",
  "status",
  "tag",
  "language",
  "since",
  "until",
  "originals",
  "wave",
] as const;
type FilterValues = Record<(typeof NAMES)[number], string>;

export const NOT_OUT = STATUSES.filter((status) => status !== "OUT").join(",");

/** The items of a list typed with commas. Those within a number or a quotation part nothing. */
export const splitWords = (text: string) =>
  (text.match(/(?:["“«][^"”»]*["”»]|\d,(?=\d)|[^,、，])+/g) ?? [])
    .map((word) => word.trim())
    .filter(Boolean);

/** The filters as they stand in the address. */
export function usePageFilterValues(): FilterValues {
  const { query } = useRoute();
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? ""])) as FilterValues;
}

/** The filters as the API's parameters. Only a wave, cleaned on demand, is waited for. */
export function usePageFilterParams() {
  const chosen = usePageFilterValues();

  return {
    lrus: chosen.entity ? [chosen.entity] : undefined,
    status: chosen.status ? chosen.status.split(",") : undefined,
    tags: tagQuery(chosen.tag),
    language: chosen.language || undefined,
    since: chosen.since || undefined,
    until: chosen.until || undefined,
    duplicates: !chosen.originals,
    wave: chosen.wave || undefined,
    partial: !chosen.wave,
  };
}

/** For `comparing` groups there is no tag, and OUT entities and copies are left out at first. */
export function PageFilters({ comparing }: { comparing?: boolean }) {
  const chosen = usePageFilterValues();
  const [copies, setCopies] = useParam("copies");
  const several = comparing
    ? ([["", "Not OUT"]] as const)
    : ([
        ["", "Any"],
        [NOT_OUT, "Not OUT"],
      ] as const);

  const text = useCall("getTextStatus", {}, { live: true }).data;
  const languages = new Set([...Object.keys(text?.languages ?? {}), chosen.language]);
  const entity = useCall("findWebEntities", chosen.entity ? { urls: [chosen.entity] } : null);
  const field = (name: keyof FilterValues) => ({
    value: chosen[name],
    onChange: (value: string) => setQuery({ [name]: value, from: null }),
  });
  return (
    <>
      <div class="row page-filters">
        <WaveSelect />
        <Select label="Status" options={[...several, ...STATUSES]} {...field("status")} />
        {!comparing && <TagFilter {...field("tag")} />}
        <Select
          label="Language"
          options={[
            ["", "Any"],
            ...[...languages]
              .filter((code) => /^[a-z]{2,3}$/.test(code))
              .map((code) => [code, languageName(code)] as const),
          ]}
          {...field("language")}
        />
        <TextField label="Published from" type="date" {...field("since")} />
        <TextField label="Published until" type="date" {...field("until")} />
        <Checkbox
          label="Leave out copies"
          value={comparing ? !copies : Boolean(chosen.originals)}
          onChange={(only) =>
            comparing ? setCopies(only ? "" : "1") : field("originals").onChange(only ? "1" : "")
          }
        />
        {chosen.entity && (
          <span class="row">
            Only in
            <EntityLink entity={chosen.entity}>
              {entity.data?.[0]?.name ?? chosen.entity}
            </EntityLink>
            <Button
              small
              kind="quiet"
              icon="close"
              label="Look in every web entity"
              onClick={() => field("entity").onChange("")}
            />
          </span>
        )}
        <CatchUp what="pages" />
      </div>
      <PastNotice />
      {!chosen.wave && !!text?.pending && <UncleanedNotice pages={text.pending} />}
    </>
  );
}

export function LemmaSwitch() {
  const [lemmas, setLemmas] = useParam("lemmas");
  return (
    <Checkbox
      label="All forms of each word"
      value={Boolean(lemmas)}
      onChange={(all) => setLemmas(all ? "1" : "")}
    />
  );
}

function UncleanedNotice({ pages }: { pages: number }) {
  return (
    <Notice
      tone="warning"
      action={
        <Button small onClick={() => call("getTextStatus", { wait: true }).then(refresh)}>
          Wait for them
        </Button>
      }
    >
      Left out until cleaned: {counted(pages, "page")}.
    </Notice>
  );
}
