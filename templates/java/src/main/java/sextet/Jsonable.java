package sextet;

/** A value that has a JSON form. Every type of the protocol is one, and yours can be. */
public interface Jsonable {
  /** Returns the value as JSON. */
  Json toJson();
}
