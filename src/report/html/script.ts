/** Runs in the reader's browser. It is a constant: no part of a report is ever put into it. */
export const SCRIPT: string = `
const form = document.getElementById('filters');
const cards = [...document.querySelectorAll('#results > .card')];
const texts = new Map();
const textOf = (element) =>
  texts.get(element) ?? texts.set(element, element.textContent.toLowerCase()).get(element);

function filter() {
  const chosen = new FormData(form);
  const severities = chosen.get('severity');
  const words = chosen.get('text').toLowerCase().split(/\\s+/).filter(Boolean);
  let shown = 0;
  let all = 0;
  for (const card of cards) {
    const { status, family } = card.dataset;
    const wanted = chosen.getAll('status').includes(status) && ['', family].includes(chosen.get('family'));
    const head = textOf(card.querySelector('summary'));
    const before = shown;
    for (const result of card.querySelectorAll('article')) {
      result.hidden = !(
        wanted &&
        (!severities || severities.split(' ').includes(result.dataset.severity)) &&
        words.every((word) => head.includes(word) || textOf(result).includes(word))
      );
      all++;
      if (!result.hidden) shown++;
    }
    card.hidden = shown === before;
  }
  form.elements.shown.value = shown + ' of ' + all + ' results';
  document.getElementById('filtered').hidden = shown === all;
}

function reveal(hash) {
  const card = document.getElementById(hash.slice(1));
  if (!cards.includes(card)) return;
  if (card.hidden) {
    form.reset();
    filter();
  }
  card.open = true;
}

form.hidden = false;
form.addEventListener('input', filter);
form.addEventListener('reset', () => setTimeout(filter));
form.addEventListener('submit', (event) => event.preventDefault());
addEventListener('click', ({ target }) => reveal(target.closest('a')?.hash ?? ''));
filter();
reveal(location.hash);

// Paper cannot be unfolded, so all of each failure and the whole checklist are printed.
let folded = [];
addEventListener('beforeprint', () => {
  const failure = '[data-status=fail], [data-status=accepted], [data-status=error]';
  folded = [...document.querySelectorAll('details:not([open])')].filter((one) => one.closest(failure + ', #checklist'));
  for (const one of folded) one.open = true;
});
addEventListener('afterprint', () => {
  for (const one of folded) one.open = false;
});
`;
