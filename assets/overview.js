// The browser's half of components/pages/overview/page.py.
(() => {
  const separatrix = (window.separatrix ??= {});

  // An answer that was under way while the page turned to other data must not be drawn there.
  separatrix.fillIn = (ids, filling, address) => {
    const parts = filling && filling.at === address.at ? filling.parts : {};
    return ids.map((id) => (id in parts ? parts[id] : window.dash_clientside.no_update));
  };
})();
