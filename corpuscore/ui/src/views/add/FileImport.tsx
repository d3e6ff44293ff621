import { useState } from "preact/hooks";

import type { ImportOptions, ImportPreview } from "../../api/generated";
import { Badge, Button, Card, Checkbox, Loaded, Notice, Select, StatusBadge } from "../../kit";
import { STATUSES, Table, TagList, TextField, bytes, call, change, counted } from "../../kit";
import { number, useCall, useSettled } from "../../kit";
import { ImportProgress } from "./ImportProgress";
import { Problems } from "./Problems";

const SHOWN = 200;
const MOST_TO_EDIT = 20_000;

/** What `POST /uploads` answers. */
export interface Upload {
  id: string;
  name: string;
  size: number;
}

interface Props {
  upload: Upload;
  onClose(): void;
  /** Hands a plain list over to the boundary editor. */
  onAddresses(addresses: string[]): void;
}

export function FileImport({ upload, onClose, onAddresses }: Props) {
  const [options, setOptions] = useState<ImportOptions>({});
  const [importId, setImportId] = useState<number>();
  const settled = useSettled(options);
  const asked = { upload: upload.id, options: settled, limit: SHOWN };
  const preview = useCall("previewImport", importId ? null : asked, { once: true });
  if (importId) return <ImportProgress id={importId} onClose={onClose} />;

  const update = (changes: ImportOptions) => setOptions({ ...options, ...changes });
  const start = async () =>
    setImportId((await change("startImport", { upload: upload.id, options }))?.id);
  const edit = async () => {
    const { rows } = await call("previewImport", { ...asked, limit: MOST_TO_EDIT });
    onAddresses(rows.map(({ address }) => address));
  };
  const found = preview.data;
  const isPlainList =
    found?.kind === "table" &&
    found.total_rows <= MOST_TO_EDIT &&
    found.columns.every(({ role }) => role === "url" || role === "ignored");
  return (
    <Card title={upload.name} lead={`${bytes(upload.size)}. Nothing is added until you import it.`}>
      {found?.kind === "table" && <Columns preview={found} options={options} update={update} />}
      <details open={!!preview.error}>
        <summary>How the file is read</summary>
        <div class="fields">
          {!found && (
            <TextField
              label="Column of addresses"
              hint="Its header, or its number."
              value={options.url_column ?? ""}
              onChange={(text) => update({ url_column: text || null })}
            />
          )}
          <TextField
            label="Sheet"
            hint="Of a workbook with several."
            value={options.sheet ?? ""}
            onChange={(text) => update({ sheet: text || null })}
          />
          <TextField
            label="Separator"
            hint="Found by itself if empty."
            value={options.separator ?? ""}
            onChange={(text) => update({ separator: text || null })}
          />
          <TextField
            label="Encoding"
            hint="Like windows-1252."
            value={options.encoding ?? ""}
            onChange={(text) => update({ encoding: text || null })}
          />
          <TextField
            label="Address of saved pages"
            hint="Where a zip's top folder was."
            value={options.base_url ?? ""}
            onChange={(text) => update({ base_url: text || null })}
          />
        </div>
      </details>
      <Loaded answer={preview}>{(data) => <Rows preview={data} />}</Loaded>
      <div class="row stays-in-sight">
        <Button kind="primary" writes disabled={!found || preview.loading} onClick={start}>
          Import
        </Button>
        {isPlainList && <Button onClick={edit}>Set each boundary myself</Button>}
        <Button kind="quiet" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Card>
  );
}

function Columns(props: {
  preview: ImportPreview;
  options: ImportOptions;
  update(changes: ImportOptions): void;
}) {
  const { preview, options, update } = props;
  const names = preview.columns.map(({ name }) => name);
  const having = (...roles: string[]) =>
    preview.columns.filter(({ role }) => roles.includes(role)).map(({ name }) => name);
  const tags = options.tag_columns ?? having("tag");
  const picker = (label: string, role: "url" | "name" | "status") => (
    <Select<string>
      label={label}
      value={options[`${role}_column`] ?? having(role)[0] ?? ""}
      options={[["", "None"], ...names]}
      onChange={(name) => update({ [`${role}_column`]: name })}
    />
  );
  return (
    <>
      <div class="fields">
        {picker("Addresses are in", "url")}
        {picker("Names are in", "name")}
        {picker("Statuses are in", "status")}
        <Select<string>
          label="Status where none is given"
          value={options.status ?? "IN"}
          options={STATUSES}
          onChange={(status) => update({ status })}
        />
      </div>
      {having("tag", "ignored").length > 0 && (
        <div class="row wide-gaps" role="group" aria-label="Columns to keep as tags">
          <strong>Keep as tags</strong>
          {having("tag", "ignored").map((name) => (
            <Checkbox
              key={name}
              label={name}
              value={tags.includes(name)}
              onChange={(isKept) =>
                update({
                  tag_columns: isKept ? [...tags, name] : tags.filter((tag) => tag !== name),
                })
              }
            />
          ))}
        </div>
      )}
      <Checkbox
        label="Each address is its own boundary"
        hint="So example.org/blog is that blog, not the whole of example.org."
        value={!!options.as_prefix}
        onChange={(as_prefix) => update({ as_prefix })}
      />
      <Checkbox
        label="Only update the web entities that I already have"
        value={!!options.update_only}
        onChange={(update_only) => update({ update_only })}
      />
    </>
  );
}

function Rows({ preview }: { preview: ImportPreview }) {
  const { rows, total_rows, new_entities, known_entities, problems } = preview;
  const urls = rows.map(({ lru }) => lru);
  const described = useCall("describeAddresses", urls.length ? { urls } : null, {
    once: true,
  }).data;
  const boundaries = new Map(described?.map(({ input, stems }) => [input, stems?.at(-1)?.name]));
  return (
    <>
      <p>
        {preview.kind === "table"
          ? `${counted(total_rows, "row")}: ${counted(new_entities, "new web entity", "new web entities")}, ${number(known_entities)} already known.`
          : "This file holds pages, which are stored as if they had been crawled."}
        {problems.length > 0 && <strong> See {counted(problems.length, "problem")} below.</strong>}
        {rows.length < total_rows && (
          <span class="muted"> The first {number(rows.length)} are shown.</span>
        )}
      </p>
      {preview.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Table
        label="What would be imported"
        rows={rows}
        maxRows={6}
        columns={[
          {
            title: "Row",
            width: 60,
            numeric: true,
            cell: (row) => <span class="muted">{row.line}</span>,
          },
          { title: "Address", cell: (row) => row.address },
          {
            title: "Web entity, and its boundary",
            width: "1.4fr",
            cell: (row) => (
              <>
                <Badge tone={row.is_new ? "good" : "warning"}>{row.is_new ? "new" : "known"}</Badge>{" "}
                {row.name}
                {boundaries.get(row.lru) !== row.name && (
                  <span class="aside muted">{boundaries.get(row.lru)}</span>
                )}
              </>
            ),
          },
          { title: "Status", width: 120, cell: (row) => <StatusBadge status={row.status} /> },
          { title: "Tags", needs: 760, cell: (row) => <TagList tags={row.tags} /> },
        ]}
      />
      <Problems problems={problems} />
    </>
  );
}
