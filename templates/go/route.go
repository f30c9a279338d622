package sextet

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math"
	"net/http"
	"net/url"
	"os"
)

// route is the way to one endpoint: its headers, and a client that never follows a redirect by itself.
type route struct {
	options *Options
	url     *url.URL
	headers http.Header
	client  *http.Client
	// pool is the client's transport, unless the client is the user's.
	pool *http.Transport
}

// newRoute takes a URL whose scheme is the one given, or its secure form.
func newRoute(endpoint, scheme string, options *Options) (*route, *Error) {
	u, err := parseEndpoint(endpoint)
	if err != nil {
		return nil, err
	}
	if u.Scheme != scheme && u.Scheme != scheme+"s" {
		return nil, errNotAvailable("The scheme "+u.Scheme, "http and https need HTTP, and ws and wss need WebSocket")
	}
	r := &route{options: options, url: u, headers: http.Header{}, client: &http.Client{}}
	if err := addUserHeaders(r.headers, options.Headers, u, options.AllowInsecureCredentials); err != nil {
		return nil, err
	}
	if options.HTTPClient != nil {
		*r.client = *options.HTTPClient
	} else if r.pool, err = newPool(options); err != nil {
		return nil, err
	} else {
		r.client.Transport = r.pool
	}
	r.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return r, nil
}

func newPool(options *Options) (*http.Transport, *Error) {
	pool := &http.Transport{
		// This leaves loopback alone.
		Proxy:               http.ProxyFromEnvironment,
		TLSClientConfig:     &tls.Config{},
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: math.MaxInt,
		IdleConnTimeout:     idleConnection,
	}
	if options.Proxy != "" {
		proxy, err := url.Parse(options.Proxy)
		if err != nil || (proxy.Scheme != "http" && proxy.Scheme != "https") || proxy.Host == "" {
			return nil, errBadProxy()
		}
		pool.Proxy = http.ProxyURL(proxy)
	}
	if options.CAFile != "" {
		var err error
		if pool.TLSClientConfig.RootCAs, err = readAuthorities(options.CAFile); err != nil {
			return nil, errBadCAFile(options.CAFile, err.Error())
		}
	}
	if either := cmp.Or(options.CertFile, options.KeyFile); either != "" {
		certificate, err := tls.LoadX509KeyPair(either, cmp.Or(options.KeyFile, either))
		if err != nil {
			return nil, errBadCertificate(err.Error())
		}
		pool.TLSClientConfig.Certificates = []tls.Certificate{certificate}
	}
	return pool, nil
}

func readAuthorities(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	authorities := x509.NewCertPool()
	if err == nil && !authorities.AppendCertsFromPEM(pem) {
		err = errors.New("it is not PEM")
	}
	return authorities, err
}

// withoutURL takes off the wrapping that shows the whole URL, with its query.
func withoutURL(err error) error {
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		return wrapped.Err
	}
	return err
}
