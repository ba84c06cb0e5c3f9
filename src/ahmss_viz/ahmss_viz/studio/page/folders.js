// Gives an open folder the height of its content. One that is filled in a hidden tab measures that as zero,
// and would stay so.
{
  const style = document.createElement("style");
  style.textContent = `.mantine-Paper-root > [aria-hidden="false"] { height: auto !important; overflow: visible !important }`;
  document.head.append(style);
}
