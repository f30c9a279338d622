package sextet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Secures sockets, trusting the JVM's authorities or those of a file, and with the client's
 * certificate.
 */
final class Tls {
  /** For a store that never leaves memory. */
  private static final char[] NO_PASSWORD = {};

  /** Null for the JVM's own, which is slow to load and so waits until it is needed. */
  final SSLContext custom;

  Tls(Settings settings) {
    TrustManager[] trust = settings.caFile == null ? null : trusting(settings.caFile);
    String keyFile = settings.keyFile == null ? settings.certFile : settings.keyFile;
    KeyManager[] keys =
        keyFile == null
            ? null
            : presenting(Objects.requireNonNullElse(settings.certFile, keyFile), keyFile);
    custom = trust == null && keys == null ? null : newContext(keys, trust);
  }

  Socket secure(Socket plain, Url url) throws IOException {
    SSLSocketFactory factory =
        custom == null
            ? (SSLSocketFactory) SSLSocketFactory.getDefault()
            : custom.getSocketFactory();
    SSLSocket socket = (SSLSocket) factory.createSocket(plain, url.host(), url.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private static SSLContext newContext(KeyManager[] keys, TrustManager[] trust) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, trust, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw Messages.notAvailable("TLS", e.toString());
    }
  }

  private static TrustManager[] trusting(String caFile) {
    try {
      KeyStore store = emptyStore();
      for (Certificate authority : certificates(caFile)) {
        store.setCertificateEntry(Integer.toString(store.size()), authority);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      return trust.getTrustManagers();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw Messages.badCaFile(caFile, e.toString());
    }
  }

  private static KeyManager[] presenting(String certFile, String keyFile) {
    try {
      Certificate[] chain = certificates(certFile).toArray(Certificate[]::new);
      var encoded = new PKCS8EncodedKeySpec(blocks(keyFile, "PRIVATE KEY").get(0));
      PrivateKey key =
          KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm()).generatePrivate(encoded);
      KeyStore store = emptyStore();
      store.setKeyEntry("client", key, NO_PASSWORD, chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, NO_PASSWORD);
      return keys.getKeyManagers();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw Messages.badCertificate(e.toString());
    }
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }

  private static List<Certificate> certificates(String file)
      throws IOException, GeneralSecurityException {
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    List<Certificate> all = new ArrayList<>();
    for (byte[] block : blocks(file, "CERTIFICATE")) {
      all.add(factory.generateCertificate(new ByteArrayInputStream(block)));
    }
    return all;
  }

  /**
   * The blocks of a PEM file that have this label. The JDK reads no keys, nor a file that mixes
   * them in.
   */
  private static List<byte[]> blocks(String file, String label) throws IOException {
    String begin = "-----BEGIN " + label + "-----";
    Matcher found =
        Pattern.compile(begin + "([^-]*)-----END")
            .matcher(Files.readString(Path.of(file), ISO_8859_1));
    List<byte[]> blocks =
        found.results().map(block -> Base64.getMimeDecoder().decode(block.group(1))).toList();
    if (blocks.isEmpty()) {
      throw new IOException(file + " has no " + begin);
    }
    return blocks;
  }
}
