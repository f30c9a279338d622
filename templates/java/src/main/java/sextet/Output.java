package sextet;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What generated writers are made of. The text is one line. Bad values throw
 * IllegalArgumentException.
 */
final class Output {
  /** Up to here a double holds every integer. */
  private static final double EXACT_INTEGERS = 0x1p53;

  private final Bytes bytes;
  private final JsonGenerator generator;

  private Output(Bytes bytes, JsonGenerator generator) {
    this.bytes = bytes;
    this.generator = generator;
  }

  static Json capture(Consumer<Output> writer) {
    Bytes bytes = new Bytes();
    try (JsonGenerator generator = Input.FACTORY.createGenerator(bytes)) {
      writer.accept(new Output(bytes, generator));
    } catch (IOException e) {
      throw Input.invalid(e);
    }
    return new Json(bytes.array(), 0, bytes.size());
  }

  void beginObject() {
    emit(JsonGenerator::writeStartObject);
  }

  void endObject() {
    emit(JsonGenerator::writeEndObject);
  }

  void key(String name) {
    emit(target -> target.writeFieldName(name));
  }

  void string(String value) {
    emit(target -> target.writeString(value));
  }

  void bool(boolean value) {
    emit(target -> target.writeBoolean(value));
  }

  void integer(long value) {
    emit(target -> target.writeNumber(value));
  }

  void number(double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException("JSON has no " + value);
    }
    if (value == Math.rint(value) && Math.abs(value) <= EXACT_INTEGERS) {
      integer((long) value);
    } else {
      emit(target -> target.writeNumber(value));
    }
  }

  void json(Json value) {
    // Jackson takes raw text only as characters. It writes the separator, and the bytes go past it.
    emit(target -> target.writeRawValue(""));
    emit(JsonGenerator::flush);
    int start = bytes.size();
    bytes.write(value.bytes, value.from, value.to - value.from);
    byte[] written = bytes.array();
    for (int at = start; at < bytes.size(); at++) {
      // In valid JSON these can only be white space.
      if (written[at] == '\n' || written[at] == '\r') {
        written[at] = ' ';
      }
    }
  }

  void object(Json value) {
    if (!value.isObject()) {
      throw new IllegalArgumentException("the value is not an object");
    }
    json(value);
  }

  <T> void array(Collection<T> items, Consumer<T> item) {
    emit(JsonGenerator::writeStartArray);
    items.forEach(item);
    emit(JsonGenerator::writeEndArray);
  }

  <T> void map(Map<?, T> members, Consumer<T> item) {
    beginObject();
    for (Map.Entry<?, T> member : members.entrySet()) {
      if (!(member.getKey() instanceof String name)) {
        throw new IllegalArgumentException("a key is not a string");
      }
      key(name);
      item.accept(member.getValue());
    }
    endObject();
  }

  void members(Map<String, Json> extra) {
    if (!extra.isEmpty()) {
      extra.forEach(this::member);
    }
  }

  void member(String name, Object value) {
    key(name);
    any(value);
  }

  void any(Object value) {
    if (value == null) {
      emit(JsonGenerator::writeNull);
    } else if (value instanceof CharSequence text) {
      string(text.toString());
    } else if (value instanceof Number number) {
      anyNumber(number);
    } else if (value instanceof Boolean flag) {
      bool(flag);
    } else if (value instanceof Jsonable jsonable) {
      json(jsonable.toJson());
    } else if (value instanceof Map<?, ?> members) {
      map(members, this::any);
    } else if (value instanceof Collection<?> items) {
      array(items, this::any);
    } else if (value.getClass().isArray()) {
      emit(JsonGenerator::writeStartArray);
      for (int index = 0; index < Array.getLength(value); index++) {
        any(Array.get(value, index));
      }
      emit(JsonGenerator::writeEndArray);
    } else {
      throw new IllegalArgumentException(value.getClass().getName() + " has no JSON form");
    }
  }

  private void anyNumber(Number value) {
    if (value instanceof Integer || value instanceof Long) {
      integer(value.longValue());
    } else if (value instanceof Double || value instanceof Float) {
      // Widening would turn 0.1f into 0.10000000149.
      number(Double.parseDouble(value.toString()));
    } else if (value instanceof BigInteger whole) {
      emit(target -> target.writeNumber(whole));
    } else {
      emit(target -> target.writeNumber(new BigDecimal(value.toString())));
    }
  }

  private void emit(Step step) {
    try {
      step.writeTo(generator);
    } catch (IOException e) {
      throw Input.invalid(e);
    }
  }

  private interface Step {
    void writeTo(JsonGenerator target) throws IOException;
  }
}
