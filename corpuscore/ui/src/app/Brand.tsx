export function Brand({ heading }: { heading?: boolean }) {
  const Name = heading ? "h1" : "span";
  return (
    <div class="brand">
      <img src="ui/icon.svg" alt="" />
      <Name>corpuscore</Name>
    </div>
  );
}
