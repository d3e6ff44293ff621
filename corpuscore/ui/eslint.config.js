import js from "@eslint/js";
import typescript from "typescript-eslint";

const MARKUP = "Text from the web must stay text: build elements, not markup.";

export default [
  { ignores: ["static", "src/api/generated.ts"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: MARKUP },
        {
          selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: MARKUP,
        },
      ],
    },
  },
];
