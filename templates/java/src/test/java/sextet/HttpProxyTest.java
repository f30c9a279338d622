package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Map;
import org.junit.jupiter.api.Test;

class HttpProxyTest {
  private final Map<String, String> environment =
      Map.of(
          "HTTPS_PROXY",
          "secure.test:1",
          "http_proxy",
          "http://plain.test:2",
          "NO_PROXY",
          ".inner.test, other.test:8080");

  @Test
  void environmentAppliesByScheme() {
    assertEquals("secure.test:1", choose("wss://a.test", null).url().authority());
    assertEquals("plain.test:2", choose("http://a.test", null).url().authority());
  }

  @Test
  void loopbackAndExemptHostsGoDirect() {
    assertNull(choose("http://localhost:3000", null));
    assertNull(choose("https://a.inner.test", null));
    assertNull(choose("http://other.test:8080", null));
    assertNotNull(choose("http://other.test", null));
    assertNotNull(choose("http://winner.test", null));
  }

  @Test
  void optionWinsAndItsPasswordBecomesHeader() {
    HttpProxy proxy = choose("http://localhost", "http://me:a%40b@own.test:3");
    assertEquals("http://own.test:3", proxy.url().origin());
    assertEquals(Map.of("proxy-authorization", "Basic bWU6YUBi"), proxy.headers());
  }

  private HttpProxy choose(String target, String option) {
    return HttpProxy.choose(Url.parse(target), option, environment::get);
  }
}
