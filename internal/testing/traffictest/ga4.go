package traffictest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/oauth2/jws" //nolint:staticcheck // it checks what package jwt signs with it

	"afterword/internal/model"
)

var accountKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// GoogleKey returns the JSON key of a service account that signs in at the server.
func GoogleKey(server string) string {
	private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(accountKey())})
	key, _ := json.Marshal(object{"client_email": "reader@example.com", "private_key": string(private), "token_uri": server + "/token"})
	return string(key)
}

func googleToken(scope string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		assertion := r.PostFormValue("assertion")
		claims, err := jws.Decode(assertion)
		if err != nil || jws.Verify(assertion, &accountKey().PublicKey) != nil || claims.Scope != "https://www.googleapis.com/auth/"+scope {
			reply(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": "Invalid JWT Signature."})
			return
		}
		reply(w, http.StatusOK, object{"access_token": Token, "token_type": "Bearer", "expires_in": 3599})
	}
}

func (s *Site) ga4(w http.ResponseWriter, r *http.Request) {
	type name struct{ Name string }
	var q struct {
		DateRanges          [1]struct{ StartDate, EndDate model.Day }
		Dimensions, Metrics []name
		OrderBys            []struct {
			Dimension struct{ DimensionName string }
		}
		Limit  int `json:",string"`
		Offset int `json:",string"`
	}
	if !decodeStrictly(r, &q) || len(q.OrderBys) != len(q.Dimensions) ||
		!slices.Equal(q.Metrics, []name{{"sessions"}, {"engagedSessions"}}) ||
		!slices.Equal(q.Dimensions, []name{{"date"}, {"landingPage"}, {"hostName"}}) && !slices.Equal(q.Dimensions, []name{{"date"}, {"hostName"}}) {
		reply(w, http.StatusBadRequest, object{"error": object{"code": 400, "status": "INVALID_ARGUMENT"}})
		return
	}
	if r.Header.Get("Authorization") != "Bearer "+Token {
		reply(w, http.StatusUnauthorized, object{"error": object{"code": 401, "status": "UNAUTHENTICATED"}})
		return
	}
	first, last := q.DateRanges[0].StartDate, q.DateRanges[0].EndDate
	s.note(first, last)
	all, metadata := s.ga4Rows(first, last, slices.Contains(q.Dimensions, name{"landingPage"}))
	body := object{"metadata": metadata}
	var rows []object
	for _, row := range onePage(all, q.Offset, q.Limit) {
		values := map[string]string{"date": strings.ReplaceAll(row.Day.String(), "-", ""), "landingPage": row.Page, "hostName": row.Host}
		var dimensions []object
		for _, d := range q.Dimensions {
			dimensions = append(dimensions, object{"value": values[d.Name]})
		}
		rows = append(rows, object{
			"dimensionValues": dimensions,
			"metricValues":    []object{{"value": strconv.Itoa(row.Visits)}, {"value": strconv.Itoa(row.Visits - row.Bounces)}},
		})
	}
	if len(all) > 0 { // empty fields are left out
		body["rows"], body["rowCount"] = rows, len(all)
	}
	reply(w, http.StatusOK, body)
}

func (s *Site) ga4Rows(first, last model.Day, byPage bool) (rows []Row, metadata object) {
	rows, metadata = s.Rows(first, last), object{"timeZone": s.Zone.String()}
	if len(rows) > 0 {
		rows = append(rows, Row{Day: last, Host: rows[0].Host, Page: "(not set)", Visits: 3, Bounces: 3})
	}
	rows = regroup(rows, func(row *Row) {
		switch {
		case !byPage:
			row.Page = ""
		case row.Visits < s.FoldBelow:
			row.Page, row.Host, metadata["dataLossFromOtherRow"] = "(other)", "(other)", true
		}
	})
	if s.Threshold > 0 { // whether or not any row is that small
		metadata["subjectToThresholding"] = true
	}
	return slices.DeleteFunc(rows, func(row Row) bool { return row.Visits < s.Threshold }), metadata
}
