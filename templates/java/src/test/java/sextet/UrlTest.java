package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class UrlTest {
  @Test
  void locationsResolveAgainstTheNormalForm() {
    Url url = Url.parse("HTTP://My_Server:80/a/mcp?key=1");
    assertEquals("http://my_server/a/mcp", url.toString());
    assertEquals("/a/mcp?key=2", url.resolve("?key=2").target());
    assertEquals("http://[::1]:81/b", url.resolve("//[::1]:81/b").toString());
  }
}
