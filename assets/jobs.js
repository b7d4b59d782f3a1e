// The browser's half of components/widgets/job_panel.py.
(() => {
  const separatrix = (window.separatrix ??= {});
  // Counted one by one, so that the time for which the tab itself was busy is not blamed on the server.
  const SILENT_SECONDS = 20;
  const watchdogs = {};

  const duration = (seconds) => (seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`);

  separatrix.launchJob = (ticket) => {
    const { callback_context, no_update } = window.dash_clientside;
    const again = callback_context.triggered.some(({ prop_id, value }) => value && prop_id.endsWith("n_clicks"));
    return ticket ? { ticket, again, at: Date.now() } : no_update;
  };

  // Once for each click, and only when the server has the job, so that what is then drawn sees it.
  separatrix.tellRestart = (signal, report, launch, told) => {
    const isUnderWay = launch?.again && report?.ticket === launch.ticket && ["waiting", "running"].includes(report.state);
    if (isUnderWay && told?.launch !== launch.at) separatrix.set(signal, { data: { launch: launch.at } });
  };

  // Returns the panel's class, its text and the bar's value.
  separatrix.showJob = (name, ticket, report) => {
    clearInterval(watchdogs[name]);
    if (!ticket) return ["job job-done", "", null];
    // A job that this panel followed earlier may still report.
    const { state, message, done, seconds_left } =
      report?.ticket === ticket ? report : { state: "running", message: "Starting" };
    if (state === "waiting" || state === "running") {
      let seconds = 0;
      watchdogs[name] = setInterval(() => {
        if (++seconds < SILENT_SECONDS) return;
        clearInterval(watchdogs[name]);
        if (!document.getElementById(`${name}-text`)) return;
        separatrix.set(`${name}-text`, { children: "The server does not answer. Reload the page once it is back." });
      }, 1000);
    }
    const left = seconds_left ? ` · about ${duration(seconds_left)} left` : "";
    return [`job job-${state}`, message + left, done ? String(done) : null];
  };
})();
