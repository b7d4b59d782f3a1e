// Every visit is drawn from the address. components/server/address.py is the other half.
(() => {
  const separatrix = (window.separatrix ??= {});
  const settings = () => document.body.dataset;
  const PAUSE_MS = 600;
  // A token opens an upload to whoever has it, and lessons are passed around. In Learn these
  // parameters, and those that belong to the file, are therefore held in the tab's history instead.
  const isPrivate = (name) => ["data", "looks", "focus", ...settings().ofFile.split(",")].includes(name);
  const isLearn = (path) => path.split("/")[1] === "learn";
  let lastRemembered = 0;

  separatrix.set = (id, props) => window.dash_clientside.set_props(id, props);

  separatrix.here = () => ({
    path: "/" + location.pathname.slice(settings().prefix.length),
    params: { ...history.state?.held, ...Object.fromEntries(new URLSearchParams(location.search)) },
    at: Date.now(),
  });

  const url = () => location.pathname + location.search;
  let shown = url();
  let lastVisit;

  separatrix.refresh = () => {
    if (isLearn(separatrix.here().path)) {
      const { href, held } = placeOf({});
      history.replaceState({ held }, "", href + location.hash);
    }
    shown = url();
    dispatchEvent(new Event("separatrix:visit"));
    separatrix.set("visit", { data: (lastVisit = separatrix.here()) });
  };

  function differsInPairAlone(one, other) {
    const [before, after] = [one, other].map((href) => new URL(href, location.origin));
    if (before.searchParams.get("pair") === after.searchParams.get("pair")) return false;
    for (const { searchParams } of [before, after]) {
      searchParams.delete("pair");
      searchParams.sort();
    }
    return before.href === after.href;
  }

  // After the address has changed. Another pair needs no visit where the page has parts that follow it.
  function arrive() {
    const { mend, ...drawn } = window.dash_component_api.getLayout("address")?.props.data ?? {};
    const followers = document.querySelectorAll("[data-follows-pair]");
    // A remark above the page may be about the pair that is being left.
    const isSettled = drawn.at === lastVisit?.at && !document.querySelector("#page > .callout");
    if (!(followers.length && isSettled && differsInPairAlone(shown, url()))) return separatrix.refresh();
    shown = url();
    separatrix.set("address", { data: { ...drawn, params: separatrix.here().params } });
    for (const { dataset } of followers) separatrix.set(dataset.followsPair, { data: Date.now() });
  }

  function placeOf({ path, params = {} }) {
    const here = separatrix.here();
    const kept = Object.entries(here.params).filter(
      ([name]) => !path || settings().workspace.split(",").includes(name),
    );
    const entries = Object.entries({ ...Object.fromEntries(kept), ...params }).filter(
      ([, value]) => value != null && value !== "",
    );
    const isHeld = ([name]) => isLearn(path ?? here.path) && isPrivate(name);
    const query = new URLSearchParams(entries.filter((entry) => !isHeld(entry))).toString().replaceAll("%2C", ",");
    return {
      href: settings().prefix + (path ?? here.path).slice(1) + (query && `?${query}`),
      held: Object.fromEntries(entries.filter(isHeld)),
    };
  }

  separatrix.go = (destination) => {
    dispatchEvent(new Event("separatrix:leaving"));
    const before = location.pathname;
    const { href, held } = placeOf(destination);
    history.pushState({ held }, "", href);
    // Other data on the first page gives another headline, which is at the top.
    const isNews = separatrix.here().path === "/" && ["data", "test"].some((name) => name in (destination.params ?? {}));
    if (location.pathname !== before || isNews) scrollTo(0, 0);
    arrive();
  };

  // The parameters that drop whatever belongs to the focused file, as View.turning_to does on the server.
  separatrix.leavingFile = () => {
    const ofPage = JSON.parse(settings().ofReading)[separatrix.here().path] ?? [];
    return Object.fromEntries(["focus", ...settings().ofFile.split(","), ...ofPage].map((name) => [name, null]));
  };

  separatrix.remember = (names, values, asStep) => {
    const { href, held } = placeOf({ params: Object.fromEntries(names.map((name, at) => [name, values[at]])) });
    shown = href;
    if (shown === url()) return;
    const isNewStep = asStep && Date.now() - lastRemembered > PAUSE_MS;
    lastRemembered = Date.now();
    history[isNewStep ? "pushState" : "replaceState"]({ held }, "", shown);
  };

  // An answer that was under way while the page turned to other data must not be drawn there.
  separatrix.fillIn = (ids, filling, address) => {
    const isOfVisit = filling && filling.at === address.at;
    const isOfPair = isOfVisit && filling.pair === (address.params.pair ?? null);
    // Nothing else would bring what an answer for the pair before holds.
    if (isOfVisit && !isOfPair) separatrix.refresh();
    const parts = isOfPair ? filling.parts : {};
    return ids.map((id) => (id in parts ? parts[id] : window.dash_clientside.no_update));
  };

  // A jump within the page fires this too.
  addEventListener("popstate", () => url() !== shown && arrive());

  // Just before a link is used, so that "open in a new tab" and "copy link" get the whole address.
  for (const type of ["pointerover", "focusin"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.("a[data-go]");
      if (link) link.href = placeOf(JSON.parse(link.dataset.go)).href;
    });
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-go]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    separatrix.go(JSON.parse(link.dataset.go));
  });
})();
