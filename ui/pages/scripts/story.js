// Runs in the story's panel: choosing a sentence or some words, and the keys.

const marks = () => [...element.querySelectorAll('[data-claim]')];
const chosenId = () => factdesk.here().get('claim');
const chosen = () => marks().find((mark) => mark.dataset.claim === chosenId());
const holderOf = (key) => element.querySelector(`[data-key="${CSS.escape(key)}"]`);
const pane = () => element.querySelector('.evidence');

function choose(mark) {
  if (!mark) return;
  const isAnother = Boolean(chosenId());
  factdesk.go({story: drawn().subject, claim: mark.dataset.claim}, {replaces: isAnother});
  for (const other of marks()) other.ariaCurrent = other === mark;
  mark.focus({preventScroll: true});
  mark.scrollIntoView({block: 'nearest'});
}

// It goes on from the chosen sentence, and round the end.
function chooseNext(fits, isBackwards = false) {
  const all = isBackwards ? marks().reverse() : marks(), from = all.indexOf(chosen()) + 1;
  choose([...all.slice(from), ...all.slice(0, from)].find((mark) => mark.matches(fits)));
}

// The marks are drawn by the style sheet, so the text of `.draft` is the draft's and no more.
function selectedSpan() {
  const text = element.querySelector('.draft'), selection = getSelection();
  const range = selection.rangeCount && !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !text?.contains(range.commonAncestorContainer)) return '';
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = [...before.toString()].length;
  return `${start} ${start + [...range.toString()].length}`;
}

// Changes that were never saved come back, on the version from which they began.
function resumeEditing(link) {
  const start = `factdesk-draft draft ${drawn().subject} `;
  const kept = Object.keys(sessionStorage).find((key) => key.startsWith(start) && 'draft' in JSON.parse(sessionStorage[key]).fields);
  if (kept) link.search = `story=${drawn().subject}&edit=${kept.slice(start.length)}`;
}

document.addEventListener('selectionchange', () => element.classList.toggle('has-selection', Boolean(selectedSpan())));
element.addEventListener('click', ({target}) => {
  const {next, back, selects, presses, opens, claim} = target.closest('button, [data-claim]')?.dataset ?? {};
  if (next) chooseNext(next, back !== undefined);
  if (target.matches('[data-edits]')) resumeEditing(target);
  if (opens) openForm(holderOf(opens));
  if (presses) document.getElementById(presses).click();
  if (claim && !selectedSpan()) choose(target.closest('[data-claim]'));
  if (selects && selectedSpan()) {
    send({action: 'select', value: `${selectedSpan()} ${selects}`});
    getSelection().removeAllRanges();
  }
});

// A key presses the button or opens the form that has it as `data-key`.
document.addEventListener('keydown', (event) => {
  const {key, target} = event;
  if (!isOpen() || !pane() || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = target.matches('input, textarea, select');
  if (key === 'Escape' && isTyping) return chosen()?.focus();
  if (isTyping || key.length > 1 && !['Enter', 'Escape'].includes(key)) return;
  if (target.dataset.claim && ['Enter', ' '].includes(key)) {
    event.preventDefault();
    return target === chosen() ? pane().focus() : choose(target);
  }
  const holder = holderOf(key);
  // Nobody may decide on a sentence whose evidence is not on the screen yet.
  if (!holder || (pane().contains(holder) && pane().dataset.of !== chosenId())) return;
  event.preventDefault();
  if (holder.matches('summary')) openForm(holder);
  else if (!event.repeat || holder.dataset.next) holder.click();
});

function openForm(summary) {
  const section = summary.parentElement;
  if (!section.open) summary.click();
  (section.querySelector('input:checked') ?? section.querySelector('textarea')).focus();
  section.scrollIntoView({block: 'nearest'});
}

let shownClaim;
element.addEventListener('drawn', () => {
  const mark = chosen(), isNew = pane()?.dataset.of !== shownClaim;
  shownClaim = pane()?.dataset.of;
  if (isNew) pane()?.scrollTo(0, 0);
  if (!isSettled() || !isOpen()) return;
  if (isNew) mark?.scrollIntoView({block: 'nearest'});
  // After a form is saved, the keys work again at once.
  const {activeElement: focused} = document;
  const isLost = [document.body, element].includes(focused) || !focused.checkVisibility();
  const editor = element.querySelector('.editor textarea');
  if (isLost || (editor && 'edits' in focused.dataset)) (editor ?? mark)?.focus({preventScroll: true});
});
