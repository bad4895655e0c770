package cortex

import "strings"

// topic is a set of things that some words are about. Topics only tell apart
// pages of like structure.
type topic uint32

const (
	signIn topic = 1 << iota
	signUp
	password
	reset
	code
	verify
	search
	results
	card
	pay
	address
	next
	settings
	profile
	dashboard
	gallery
	failure
)

// vocabulary maps words and pairs of words, in English, German, French, Spanish
// and Portuguese, to their topics. It is never changed.
var vocabulary = func() map[string]topic {
	all := map[string]topic{}
	for t, list := range map[topic]string{
		signIn:    "login,log in,sign in,signin,unlock,anmelden,connexion,iniciar sesión,entrar",
		signUp:    "register,registration,sign up,signup,create account,an account,your account,join,registrieren,inscription,registrarse,cadastro",
		password:  "password,passphrase,passwort,de passe,contraseña,senha",
		reset:     "reset,recover,forgot,change password,new password,zurücksetzen,réinitialiser,restablecer",
		code:      "code,otp,totp,pin,digit,token,código",
		verify:    "verify,verification,two factor,two step,2fa,mfa,otp,totp,one time,authenticator,authentication,bestätigungscode,vérification,verificación",
		search:    "search,keywords,filter,suche,suchen,recherche,rechercher,buscar,pesquisar",
		results:   "results,result,ergebnisse,suchergebnisse,treffer,résultats,resultados",
		card:      "card number,credit card,cvv,cvc,expiry,expiration,kartennummer,de carte,de tarjeta",
		pay:       "checkout,payment,pay,place order,cart,basket,order summary,kasse,warenkorb,paiement,panier,pago,carrito",
		address:   "address,zip,postal,postcode,city,shipping,billing,adresse,dirección",
		next:      "next,continue,previous,weiter,suivant,siguiente,próximo",
		settings:  "settings,preferences,configuration,einstellungen,paramètres,configuración,ajustes,configurações",
		profile:   "profile,followers,following,about me,profil,perfil",
		dashboard: "dashboard,overview,analytics,übersicht,de bord,panel",
		gallery:   "gallery,photos,videos,album,galerie,galería",
		failure:   "error,not found,oops,forbidden,unauthorized,denied,went wrong,maintenance,unavailable,offline,fehler,nicht gefunden,erreur,introuvable,no encontrada,erro",
	} {
		for word := range strings.SplitSeq(list, ",") {
			all[word] |= t
		}
	}
	return all
}()

func topicsOf(text string) (topics topic) {
	var buffer [64]byte
	pair := buffer[:0]
	for word := range strings.FieldsFuncSeq(strings.ToLower(text[:min(len(text), 100)]), isGap) {
		topics |= vocabulary[word] | vocabulary[string(append(pair, word...))]
		pair = append(append(buffer[:0], word...), ' ')
	}
	return topics
}

// has is true if t includes any of the topics in other.
func (t topic) has(other topic) bool { return t&other != 0 }
