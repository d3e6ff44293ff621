// Numbers, dates and addresses as text. The locale is fixed, to match the English around them.

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const languages = new Intl.DisplayNames("en", { type: "language" });

export const languageName = (code: string) => languages.of(code) ?? code;
export const number = (value: number) => numbers.format(value);

/** "1 page", "2 pages"; `counted(2, "entity", "entities")`. */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export const entityCount = (count: number) => counted(count, "web entity", "web entities");
export const percent = (share: number) => `${number(share * 100)}%`;
export const pValue = (p: number) => (p < 0.001 ? "< 0.001" : p.toFixed(3));
export const dateTime = (iso: string | null) => (iso ? dates.format(new Date(iso)) : "");

/** A day that was chosen in UTC, and so is the same everywhere. */
export const day = (iso: string) =>
  new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** What the server accepts for a name typed with spaces. */
export const corpusName = (typed: string) => typed.trim().replace(/\s+/g, "-");

export function bytes(size: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${number(size / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** A URL without its scheme. A last slash stays after a path, as it makes another page. */
export const shortUrl = (url: string) =>
  url.replace(/^https?:\/\//, "").replace(/^([^/]*)\/$/, "$1");

/** The non-empty lines of a text box. */
export const linesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
