// The rules for the browser's page, which scripts/lint applies.
const browser = `AbortController AbortSignal Blob DOMException ReadableStream ResizeObserver Response TextDecoder URL
  URLSearchParams addEventListener clearTimeout createImageBitmap devicePixelRatio document fetch frameElement
  getSelection location matchMedia performance queueMicrotask sessionStorage setTimeout`;

const errors = `array-callback-return eqeqeq no-const-assign no-dupe-class-members no-dupe-keys no-duplicate-imports
  no-empty no-eval no-fallthrough no-implied-eval no-import-assign no-new-func no-redeclare no-self-assign
  no-shadow no-undef no-unreachable no-unsafe-finally no-unsafe-optional-chaining no-unused-private-class-members
  no-useless-assignment no-var prefer-const use-isnan valid-typeof`;

const each = (words, value) => Object.fromEntries(words.split(/\s+/).map((word) => [word, value]));

module.exports = [
  {
    files: ["src/web/page/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module", globals: each(browser, "readonly") },
    rules: {
      ...each(errors, "error"),
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
          message: "Names from files must stay text: build elements with dom.js.",
        })),
      ],
    },
  },
];
