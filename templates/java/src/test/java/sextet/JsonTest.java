package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void numbersStayExact() {
    String text = "[1,123456789012345678901234567890,0.10,\"a\",true,null]";
    Object plain = Json.parse(text).toJava();
    var big = new BigInteger("123456789012345678901234567890");
    assertEquals(Arrays.asList(1L, big, new BigDecimal("0.10"), "a", true, null), plain);
    assertEquals(text, Json.of(plain).toString());
    assertEquals("[0.1,2]", Json.of(new float[] {0.1f, 2}).toString());
  }

  @Test
  void rawTextIsWrittenOnOneLine() {
    assertEquals(
        "[0,[1,  \"\\n\"],2]", Json.of(List.of(0, Json.parse(" [1,\r\n\"\\n\"]\n"), 2)).toString());
  }

  @Test
  void textThatIsNotOneValueIsRefused() {
    for (String text :
        List.of("", "{", "1 2", "{\"a\":x}", "[1,]", "\"\\x\"", "\"a\nb\"", "[".repeat(100_000))) {
      assertThrows(IllegalArgumentException.class, () -> Json.parse(text));
    }
  }

  @Test
  void valuesWithoutJsonFormAreRefused() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    for (Object value : List.of(Double.NaN, new Object(), Map.of(1, 2), cycle)) {
      assertThrows(IllegalArgumentException.class, () -> Json.of(value));
    }
  }

  @Test
  void stringMayPassJacksonsOwnLimit() {
    String text = "x".repeat(21_000_000);
    assertEquals(text.length(), Json.of(text).asString().length());
  }

  @Test
  void tagMayComeLastAndBeEscaped() {
    Json block =
        Json.parse("{\"x\":{\"type\":\"}\\\"\"}, \"text\":\"a\", \"t\\u0079pe\" : \"te\\u0078t\"}");
    assertEquals("a", assertInstanceOf(TextContent.class, ContentBlock.fromJson(block)).text());
  }
}
