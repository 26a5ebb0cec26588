// Runs in a panel that shows one check, and keeps it and the address in step.

const shownMark = () => element.querySelector('[data-shown]');
let shownCheck = '';

function followAddress() {
  const wanted = factdesk.here().get('check') ?? '';
  if (factdesk.openTab() !== ownTab || wanted === shownCheck) return;
  shownCheck = wanted;
  isLinked = true;
  trigger('select', {value: wanted});
}

let isLinked = false;
new MutationObserver(() => {
  const check = shownMark()?.dataset.shown.split(' ')[0];
  if (isLinked) bringIntoView();
  isLinked = false;
  if (check === undefined || check === shownCheck || factdesk.openTab() !== ownTab) return;
  shownCheck = check;
  const tab = ownTab === 'history' && check ? {} : {tab: ownTab};
  factdesk.go(check ? {...tab, check} : tab);
}).observe(element, {childList: true, subtree: true, attributeFilter: ['data-shown']});

// On a phone the result is below a form or a list, which may be drawn after it and push it down.
function bringIntoView() {
  const scroll = () => element.getBoundingClientRect().top > innerHeight / 2 && element.scrollIntoView();
  const growth = new ResizeObserver(scroll);
  growth.observe(element.closest('[role=tabpanel]'));
  const stop = () => growth.disconnect();
  for (const name of ['pointerdown', 'wheel', 'keydown']) addEventListener(name, stop, {once: true});
}

document.addEventListener('factdesk-address', followAddress);
setTimeout(followAddress);
