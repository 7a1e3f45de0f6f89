export const App = () => (
  <button>Buy seeds</button>
);
