fetch('http://cdn/motto')
  .then((response) => response.text())
  .then((motto) => require('node:fs').writeFileSync('/state/motto', motto.trim()));
