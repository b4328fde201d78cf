package batch

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"

	"gestalt/internal/store"
)

// An envelope is a signed file. The signature is over its purpose and the
// content's bytes as they stand in the file.
type envelope struct {
	Signature []byte         `json:"signature"`
	Content   jsontext.Value `json:"content"`
}

// A header is what every signed file starts with.
type header struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
}

func signed(purpose string, content []byte) []byte {
	return append([]byte("gestalt "+purpose+"\n"), content...)
}

func seal(purpose string, value any, key ed25519.PrivateKey) ([]byte, error) {
	content, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(envelope{ed25519.Sign(key, signed(purpose, content)), content})
}

// unseal checks the file that was read from key, which must be about batch id.
func unseal[T any](purpose, key, id string, data []byte, signers []ed25519.PublicKey) (*T, error) {
	var file envelope
	var again []byte
	if json.Unmarshal(data, &file) == nil {
		again, _ = json.Marshal(file)
	}
	// Only the one encoding is accepted, so that any change to the file shows.
	if !bytes.Equal(again, data) || !slices.ContainsFunc(signers, func(signer ed25519.PublicKey) bool {
		return ed25519.Verify(signer, signed(purpose, file.Content), file.Signature)
	}) {
		return nil, &store.DamageError{Key: key, Problem: "was changed, or signed with another key"}
	}
	var head header
	value := new(T)
	if json.Unmarshal(file.Content, &head) != nil || head.Version != version || json.Unmarshal(file.Content, value) != nil {
		return nil, &store.DamageError{Key: key, Problem: fmt.Sprintf("is not in format %d; upgrade gestalt", version)}
	}
	// A manifest under another name would get its own counter, and be issued again.
	if head.ID != id {
		return nil, &store.DamageError{Key: key, Problem: "is a copy of a file of " + head.ID}
	}
	return value, nil
}
