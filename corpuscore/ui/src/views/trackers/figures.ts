// The statistics of a comparison, as text.

export const fixed = (value: number) => value.toFixed(2);
export const signed = (value: number) => (value < 0 ? "−" : "+") + fixed(Math.abs(value));

const MEASURES: Record<string, string> = {
  third_parties: "Third parties",
  cookies: "Cookies",
  first_party_cookies: "First-party cookies",
  third_party_cookies: "Third-party cookies",
};
export const measureName = (measure: string) =>
  MEASURES[measure] ?? measure.replace("category:", "Third parties: ");
