// Every visit is drawn from the address. components/server/address.py is the other half.
(() => {
  const separatrix = (window.separatrix ??= {});
  const settings = () => document.body.dataset;
  const PAUSE_MS = 600;
  let lastRemembered = 0;

  separatrix.set = (id, props) => window.dash_clientside.set_props(id, props);

  separatrix.here = () => ({
    path: "/" + location.pathname.slice(settings().prefix.length),
    params: Object.fromEntries(new URLSearchParams(location.search)),
    at: Date.now(),
  });

  const url = () => location.pathname + location.search;
  let shown = url();

  separatrix.refresh = () => {
    shown = url();
    separatrix.set("visit", { data: separatrix.here() });
  };

  function urlOf({ path, params = {} }) {
    const here = separatrix.here();
    const kept = Object.entries(here.params).filter(
      ([name]) => !path || settings().workspace.split(",").includes(name),
    );
    const entries = Object.entries({ ...Object.fromEntries(kept), ...params }).filter(([, value]) => value != null);
    const query = new URLSearchParams(entries).toString().replaceAll("%2C", ",");
    return settings().prefix + (path ?? here.path).slice(1) + (query && `?${query}`);
  }

  separatrix.go = (destination) => {
    const before = location.pathname;
    history.pushState(null, "", urlOf(destination));
    // Other data on the first page gives another headline, which is at the top.
    const isNews = separatrix.here().path === "/" && ["data", "test"].some((name) => name in (destination.params ?? {}));
    if (location.pathname !== before || isNews) scrollTo(0, 0);
    separatrix.refresh();
  };

  separatrix.remember = (names, values, asStep) => {
    shown = urlOf({ params: Object.fromEntries(names.map((name, at) => [name, values[at]])) });
    if (shown === url()) return;
    const isNewStep = asStep && Date.now() - lastRemembered > PAUSE_MS;
    lastRemembered = Date.now();
    history[isNewStep ? "pushState" : "replaceState"](null, "", shown);
  };

  // A jump within the page fires this too.
  addEventListener("popstate", () => url() !== shown && separatrix.refresh());

  // Just before a link is used, so that "open in a new tab" and "copy link" get the whole address.
  for (const type of ["pointerover", "focusin"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.("a[data-go]");
      if (link) link.href = urlOf(JSON.parse(link.dataset.go));
    });
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-go]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    separatrix.go(JSON.parse(link.dataset.go));
  });
})();
