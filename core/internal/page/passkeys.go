package page

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/webauthn"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Keyring holds an agent's virtual passkeys. Chrome gives each tab an authenticator
// of its own, and the keyring keeps those alike.
type Keyring struct {
	mu             sync.Mutex
	credentials    map[string]*webauthn.Credential // by id
	authenticators map[*passkeys]webauthn.AuthenticatorID
}

// NewKeyring makes a keyring with no passkeys.
func NewKeyring() *Keyring {
	return &Keyring{credentials: map[string]*webauthn.Credential{}, authenticators: map[*passkeys]webauthn.AuthenticatorID{}}
}

func (k *Keyring) join(tab *passkeys, id webauthn.AuthenticatorID) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.authenticators[tab] = id
	for _, credential := range k.credentials {
		addCredential(tab.page.Session(), id, credential)
	}
}

func (k *Keyring) leave(tab *passkeys) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.authenticators, tab)
}

// share tells the other tabs what has become of a passkey in one. It is nil if it was deleted.
func (k *Keyring) share(from *passkeys, credentialID []byte, credential *webauthn.Credential) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.credentials, string(credentialID))
	if credential != nil {
		k.credentials[string(credentialID)] = credential
	}
	for tab, id := range k.authenticators {
		if tab == from {
			continue
		}
		session := tab.page.Session()
		renderer.Send(session, webauthn.RemoveCredential, webauthn.RemoveCredentialParams{AuthenticatorID: id, CredentialID: credentialID})
		if credential != nil {
			addCredential(session, id, credential)
		}
	}
}

func addCredential(s renderer.Session, id webauthn.AuthenticatorID, credential *webauthn.Credential) {
	type plainCredential struct {
		webauthn.Credential
		// cdproto always sends this, and Chrome refuses even false from a plain authenticator.
		Generate bool `json:"generateCmtgKeyOnNextOperation,omitzero"`
	}
	type params struct {
		ID         webauthn.AuthenticatorID `json:"authenticatorId"`
		Credential plainCredential          `json:"credential"`
	}
	renderer.Send(s, wire.WithParams[params](webauthn.AddCredential), params{ID: id, Credential: plainCredential{Credential: *credential}})
}

// passkeys is a tab's virtual authenticator, whose user always says yes.
type passkeys struct {
	page    *renderer.Page
	prompts *prompts

	mu      sync.Mutex
	keyring *Keyring
}

// use gives the tab an authenticator with a keyring's passkeys, or none for nil.
func (p *passkeys) use(keyring *Keyring) []*cdp.Pending {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.keyring == keyring {
		return nil
	}
	if p.keyring != nil {
		p.keyring.leave(p)
		p.prompts.takePasskeysBack()
	}
	p.keyring = keyring
	if keyring == nil {
		return nil
	}
	p.prompts.LeavePasskeys()
	renderer.Send(p.page.Session(), webauthn.Enable, webauthn.EnableParams{EnableUI: new(false)})
	added := renderer.Send(p.page.Session(), webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol:                    webauthn.AuthenticatorProtocolCtap2,
			Transport:                   webauthn.AuthenticatorTransportInternal,
			HasResidentKey:              true,
			HasUserVerification:         true,
			IsUserVerified:              true,
			AutomaticPresenceSimulation: true,
		},
	})
	go p.fill(keyring, added)
	return []*cdp.Pending{added.Pending}
}

// fill gives a new authenticator the keyring's passkeys, once Chrome has named it.
func (p *passkeys) fill(keyring *Keyring, added wire.Reply[webauthn.AddVirtualAuthenticatorResult]) {
	made, err := added.Result(context.Background())
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil && p.keyring == keyring {
		keyring.join(p, made.AuthenticatorID)
	}
}

// stored takes a passkey that was made, used or renamed in the tab.
func (p *passkeys) stored(credential *webauthn.Credential) {
	if credential != nil {
		p.changed(credential.CredentialID, credential)
	}
}

func (p *passkeys) changed(credentialID []byte, credential *webauthn.Credential) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.keyring != nil {
		p.keyring.share(p, credentialID, credential)
	}
}
