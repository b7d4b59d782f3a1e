// The browser's half of components/pages/overview/page.py.
(() => {
  const separatrix = (window.separatrix ??= {});

  // Someone who only glances at the headline and moves on should not leave a job in the way of their next.
  const STAY_MS = 4000;
  let waiting;
  separatrix.startIfStaying = (id, ticket, request) => {
    waiting?.abort();
    const { signal } = (waiting = new AbortController());
    const start = () => {
      if (signal.aborted) return;
      waiting.abort();
      if (document.getElementById(id)?.value === ticket) separatrix.set(request, { data: ticket });
    };
    setTimeout(start, scrollY ? 0 : STAY_MS);
    addEventListener("scroll", start, { signal });
  };
})();
