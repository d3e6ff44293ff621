// The filters that searches and concordances share. They are kept in the address.
import { Button, Checkbox, EntityLink, Select, STATUSES, TextField } from "../../kit";
import { setQuery, useCall, useRoute } from "../../kit";

const NAMES = ["entity", "status", "tag", "language", "since", "until", "originals"] as const;
type Chosen = Record<(typeof NAMES)[number], string>;

const languageNames = new Intl.DisplayNames("en", { type: "language" });

export function useChosen(): Chosen {
  const { query } = useRoute();
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? ""])) as Chosen;
}

/** The filters as the API's parameters. A view never waits for pages to be cleaned. */
export function usePageFilter() {
  const chosen = useChosen();
  const [, category, value = ""] = /^([^=]*)=(.*)$/s.exec(chosen.tag) ?? [];
  return {
    lrus: chosen.entity ? [chosen.entity] : undefined,
    status: chosen.status || undefined,
    tags: category ? { [category]: value } : undefined,
    language: chosen.language || undefined,
    since: chosen.since || undefined,
    until: chosen.until || undefined,
    duplicates: !chosen.originals,
    partial: true,
  };
}

export function Filters() {
  const chosen = useChosen();
  const tags = useCall("getTags", {}).data ?? {};
  const text = useCall("getTextStatus", {}).data;
  const languages = new Set([...Object.keys(text?.languages ?? {}), chosen.language]);
  const entity = useCall("findWebEntities", chosen.entity ? { urls: [chosen.entity] } : null);
  const field = (name: keyof Chosen) => ({
    value: chosen[name],
    onChange: (value: string) => setQuery({ [name]: value, from: null }),
  });
  return (
    <div class="row search-filters">
      <Select label="Status" options={[["", "Any"], ...STATUSES]} {...field("status")} />
      <Select
        label="Tag"
        options={[
          ["", "Any"],
          ...Object.entries(tags).flatMap(([category, values]) =>
            Object.keys(values).map((v) => [`${category}=${v}`, `${category}: ${v}`] as const),
          ),
        ]}
        {...field("tag")}
      />
      <Select
        label="Language"
        options={[
          ["", "Any"],
          ...[...languages]
            .filter((code) => /^[a-z]{2}$/.test(code))
            .map((code) => [code, languageNames.of(code) ?? code] as const),
        ]}
        {...field("language")}
      />
      <TextField label="Published from" type="date" {...field("since")} />
      <TextField label="Published until" type="date" {...field("until")} />
      <Checkbox
        label="Leave out copies"
        value={Boolean(chosen.originals)}
        onChange={(only) => field("originals").onChange(only ? "1" : "")}
      />
      {chosen.entity && (
        <span class="row">
          Only in
          <EntityLink entity={chosen.entity}>{entity.data?.[0]?.name ?? chosen.entity}</EntityLink>
          <Button
            small
            kind="quiet"
            icon="close"
            label="Look in every web entity"
            onClick={() => field("entity").onChange("")}
          />
        </span>
      )}
    </div>
  );
}
