// Reads a number as a person types it: with a sign, a fraction, a decimal comma, a per cent sign or a unit.

const DIGITS = String.raw`(?:\d[\d.,]*(?: \d{3}(?!\d)[\d.,]*)*|[.,]\d+)(?:e[+-]?\d+)?`;
const TYPED = new RegExp(
  String.raw`^(?<sign>[+\-±])? ?(?<top>${DIGITS})(?: ?/ ?(?<bottom>${DIGITS}))? ?(?<unit>[%\p{L}].*)?$`,
  "iu",
);
const NOTATIONS = [
  [/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i, (digits) => digits],
  [/^\d*,\d+(e[+-]?\d+)?$/i, (digits) => digits.replace(",", ".")],
  [/^[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/, (digits) => digits.replace(/[, ]/g, "")],
  [/^[1-9]\d{0,2}([. ]\d{3})+,\d+$/, (digits) => digits.replace(/[. ]/g, "").replace(",", ".")],
];

// "1,125" may be 1.125 or 1125, so it has two readings.
const readings = (digits) =>
  NOTATIONS.filter(([pattern]) => pattern.test(digits)).map(([, plain]) => Number(plain(digits)));

/** The same signs, digits and spaces, whichever keyboard typed them. */
export const tidy = (text) =>
  text
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/\+\/?-/, "±")
    .replace(/\s+/g, " ")
    .trim();

/** A unit without its case, spaces or plural, so that "mm Hg" is "mmHg". */
export const unitKey = (unit) =>
  unit
    .toLowerCase()
    .replace(/[\s.]/g, "")
    .replace(/^percent$/, "%")
    .replace("²", "2")
    .replace(/(?<=..)s$/, "");

/** The values that the text can mean, its unit and whether it starts with ±. Null if it is not one number. */
export function readNumber(text) {
  const { sign, top, bottom = "1", unit = "" } = TYPED.exec(tidy(text))?.groups ?? {};
  if (!top) return null;
  const sizes = readings(top).flatMap((above) => readings(bottom).map((below) => above / below));
  const values = sizes.filter(Number.isFinite).map((size) => (sign === "-" ? -size : size));
  return values.length ? { values, unit: unitKey(unit), plusMinus: sign === "±" } : null;
}
