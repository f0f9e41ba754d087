package cli

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe/internal/web"
)

// listenFlags declares the flags that say where a server is reached.
func listenFlags(flags *pflag.FlagSet, o *web.Options) {
	flags.StringVar(&o.Address, "listen", "", "listen on this `ADDRESS`, a port or HOST:PORT (default: a free port on 127.0.0.1)")
	flags.StringVar(&o.BaseURL, "base-url", "", "the `URL` that browsers use, as behind a proxy")
	flags.StringVar(&o.CertFile, "cert", "", "speak HTTPS, with the certificate in this PEM `FILE`")
	flags.StringVar(&o.KeyFile, "key", "", "the certificate's key, in this PEM `FILE`")
	flags.StringVar(&o.Token, "token", "", "the `SECRET` that opens private pages (default $EDUCE_TOKEN, or a random one)")
	o.Token = os.Getenv("EDUCE_TOKEN") // not the flag's default, which help would print
}
