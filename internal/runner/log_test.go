package runner

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"cleanroom.dev/cleanroom/internal/protocol"
)

func TestLogArrivesWholeAndInOrder(t *testing.T) {
	var chunks [][]byte
	gateway := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var chunk protocol.LogChunk
		if err := json.NewDecoder(r.Body).Decode(&chunk); err != nil || chunk.Number != len(chunks) {
			t.Errorf("chunk %d follows %d others: %v", chunk.Number, len(chunks), err)
		}
		chunks = append(chunks, chunk.Data)
		_, _ = w.Write([]byte("{}"))
	}))
	log := startLog(t.Context(), &client{address: gateway.Listener.Addr().String(), header: http.Header{}, http: gateway.Client()})
	want := bytes.Repeat([]byte("0123456"), maxChunkBytes/2)
	for part := range slices.Chunk(want, 1000) {
		_, _ = log.Write(part)
	}
	log.close()
	gateway.Close()
	if got := bytes.Join(chunks, nil); !bytes.Equal(got, want) {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}
