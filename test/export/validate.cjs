// Prints the validator's findings on one file, as JSON.
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[2]));
require("gltf-validator")
  .validateBytes(bytes)
  .then((report) => console.log(JSON.stringify(report.issues)));
