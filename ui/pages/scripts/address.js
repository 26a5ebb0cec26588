// The address bar names what is open, so a reload, Back or a link shows the same again.
// This runs in the page's head. Panels hear of each new address by `factdesk-address`.
window.factdesk = (() => {
  const here = () => new URLSearchParams(location.search);
  const announce = () => document.dispatchEvent(new Event('factdesk-address'));
  const buttonOf = (tab) => document.querySelector(`button[data-tab-id="${CSS.escape(tab)}"]`);
  const lastOf = {};

  function openTab() {
    const named = here();
    return named.get('tab') ?? (named.has('check') ? 'history' : named.has('sheet') ? 'sheet' : 'stories');
  }

  function go(query, {replaces = false} = {}) {
    const search = String(new URLSearchParams(query));
    if (search === String(here())) return;
    history[replaces ? 'replaceState' : 'pushState'](null, '', search ? `/?${search}` : '/');
    announce();
  }

  // A tab that is opened again shows what it showed last.
  function enter(tab) {
    // Gradio also reports the first tab as the page loads, whatever the address says.
    const isChosen = Object.keys(lastOf).length && buttonOf(tab)?.ariaSelected === 'true';
    if (isChosen && tab !== openTab()) go(lastOf[tab] ?? {tab});
  }

  function showTab() {
    lastOf[openTab()] = location.search;
    const button = buttonOf(openTab());
    if (button?.ariaSelected !== 'true') button?.click();
  }

  document.addEventListener('factdesk-address', showTab);
  document.addEventListener('click', (event) => {
    // Gradio gives the page a base without its query, from which such a link would leave it.
    const fragment = event.target.closest('a[href^="#"]')?.getAttribute('href');
    if (fragment) {
      event.preventDefault();
      return location.replace(`/${location.search}${fragment}`);
    }
    const link = event.target.closest('a[href^="/?"]:not([target])');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.search, {replaces: 'replaces' in link.dataset});
  });
  addEventListener('popstate', announce);
  // A page that Back brings out of the browser's memory may belong to someone who has signed out.
  addEventListener('pageshow', (event) => event.persisted && location.reload());
  return {here, openTab, go, enter, showTab};
})();
