mod callbacks;
#[cfg(feature = "http")]
mod http;
mod json;
#[cfg(all(feature = "stdio", unix))]
mod stdio;
mod vectors;
