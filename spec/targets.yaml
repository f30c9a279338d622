package:
  name: sextet
  version: 0.1.0
  description: A Model Context Protocol client for both protocol eras
  license: MIT
  goModule: example.com/sextet

# A feature that only some SDKs have. Types and cases that name it exist in those SDKs alone.
features:
  sampling:
    description: A server may borrow the client's model.
    targets: [typescript]
