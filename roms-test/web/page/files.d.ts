/** The bundler copies such a file, and gives its address. */
declare module "*.wasm" {
  const url: string;
  export default url;
}
