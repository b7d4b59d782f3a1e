// What is loaded or drawn only when it comes into view. components/server/scripts.py names the scripts.
(() => {
  const separatrix = (window.separatrix ??= {});
  const { createElement, useEffect, useRef, useState } = React;
  const loading = {};

  // Runs one of the page's large scripts, once.
  separatrix.load = (name) =>
    (loading[name] ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: document.body.dataset[name], onload: resolve });
      script.onerror = () => {
        delete loading[name];
        separatrix.set("message", { children: "The server does not answer. Reload the page once it is back." });
        reject(new Error(`${script.src} could not be loaded`));
      };
      document.head.append(script);
    }));

  // Tells whether the element is in view whenever that changes. Returns the function that stops this.
  separatrix.watch = (element, tell) => {
    const observer = new IntersectionObserver((entries) => tell(entries.at(-1).isIntersecting));
    observer.observe(element);
    return () => observer.disconnect();
  };

  // AG Grid. Out of view it keeps what it last showed.
  separatrix.Grid = ({ seen, ...props }) => {
    const [box, grid] = [useRef(), useRef()];
    const [isInView, setInView] = useState(false);
    const [isLoaded, setLoaded] = useState(false);
    useEffect(() => separatrix.watch(box.current, setInView), []);
    useEffect(() => {
      if (isInView && seen === false) props.setProps({ seen: true });
      if (isInView) separatrix.load("grid").then(() => setLoaded(true));
    }, [isInView, seen]);
    if (isLoaded && isInView) grid.current = createElement(dash_ag_grid.AgGrid, props);
    const { id, className, style } = props;
    return createElement("div", { ref: box }, grid.current ?? createElement("div", { id, className, style }));
  };
  separatrix.Grid.dashRenderType = true;

  // Every page has plots, and the browser compiles their script on another thread while the page starts.
  separatrix.load("plotly");
})();
