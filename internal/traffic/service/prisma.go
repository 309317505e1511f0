package service

import (
	"net/url"
	"strings"

	"afterword/internal/model"
	"afterword/internal/pgurl"
)

// prismaOptions mean something only to Prisma, its driver or a host that caters for it.
// Our driver would pass them to the server as settings, and the server would refuse to connect.
var prismaOptions = strings.Fields(`schema pgbouncer connection_limit pool_timeout socket_timeout statement_cache_size
	max_connection_lifetime max_idle_connection_lifetime sslaccept sslidentity ssl uselibpqcompat supa workaround`)

// fromPrisma turns a database URL as Umami and other Node.js programs have it into one that libpq
// would take, and returns the schema that it names. Any other address comes back as it was.
func fromPrisma(address model.Secret) (plain model.Secret, schema string) {
	end := strings.LastIndexByte(string(address), '?') + 1 // a password may have one too
	base, query := string(address[:end]), string(address[end:])
	options, err := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B")) // for libpq a plus is no space
	if err != nil || !strings.Contains(base, "://") {
		return address, ""
	}
	given := options.Encode()
	translateTLS(options)
	schema = options.Get("schema")
	for _, name := range prismaOptions {
		options.Del(name)
	}
	if options.Encode() == given {
		return address, ""
	}
	return model.Secret(strings.TrimSuffix(base+strings.ReplaceAll(options.Encode(), "+", "%20"), "?")), schema
}

// translateTLS asks for no less security than the URL does of its own program.
func translateTLS(options url.Values) {
	if options.Has("sslcert") && !options.Has("sslkey") { // Prisma's is the server's, and libpq's the client's
		options.Set("sslrootcert", options.Get("sslcert"))
		options.Del("sslcert")
	}
	switch mode := options.Get("sslmode"); {
	case mode == "disable":
	case options.Get("sslaccept") == "strict", mode == "" && options.Get("ssl") == "true":
		options.Set("sslmode", "verify-full")
	case mode == "no-verify":
		options.Set("sslmode", "require")
	}
}

func checkDatabaseURL(address model.Secret) error {
	address, _ = fromPrisma(address)
	_, err := pgurl.Parse(address)
	return err
}
