mod callbacks;
#[cfg(feature = "http")]
mod http;
mod json;
mod output;
#[cfg(all(feature = "stdio", unix))]
mod stdio;
mod transport;
mod vectors;
