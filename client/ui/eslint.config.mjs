// tsc finds unknown names and wrong types. These are the slips that it lets by.
const rules = [
  "array-callback-return",
  "eqeqeq",
  "no-cond-assign",
  "no-constant-binary-expression",
  "no-duplicate-imports",
  "no-empty",
  "no-eval",
  "no-fallthrough",
  "no-implied-eval",
  "no-new-func",
  "no-param-reassign",
  "no-self-compare",
  "no-shadow",
  "no-throw-literal",
  "no-unreachable",
  "no-unused-private-class-members",
  "no-unused-vars",
  "no-useless-assignment",
  "no-useless-escape",
  "no-var",
  "object-shorthand",
  "prefer-const",
];

const asMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  {
    rules: {
      ...Object.fromEntries(rules.map((rule) => [rule, "error"])),
      "max-len": ["error", 110],
      "no-restricted-properties": [
        "error",
        ...asMarkup.map((property) => ({ property, message: "Keep it text." })),
      ],
    },
  },
];
