package gate

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Risk is the way in which a call looks hard to undo. It is empty for one that
// does not.
type Risk string

// The risks.
const (
	RiskName   Risk = "name"   // it presses something called Delete, Pay, Send…
	RiskForm   Risk = "form"   // it submits a form that has such a button or a card field
	RiskDialog Risk = "dialog" // it confirms a question about such a thing
	RiskUpload Risk = "upload"
	RiskScript Risk = "script"
	RiskCDP    Risk = "cdp"
	// RiskPermission lets a site read the human's clipboard, camera or microphone.
	RiskPermission Risk = "permission"
)

// vocabulary is a list of words and phrases, folded, with a space at each end
// of those that must match whole words.
type vocabulary []string

// words reads a comma-separated list. Scripts that do not put spaces between
// words, or that glue endings on, match anywhere.
func words(list string) vocabulary {
	var v vocabulary
	for word := range strings.SplitSeq(list, ",") {
		folded := foldName(word)
		if strings.ContainsFunc(word, func(r rune) bool { return r >= '\u0590' && !unicode.Is(unicode.Latin, r) }) {
			folded = strings.TrimSpace(folded)
		}
		v = append(v, folded)
	}
	return v
}

func (v vocabulary) in(folded string) bool {
	return slices.ContainsFunc(v, func(word string) bool { return strings.Contains(folded, word) })
}

func (v vocabulary) starts(folded string) bool {
	return slices.ContainsFunc(v, func(word string) bool { return strings.HasPrefix(folded, word) })
}

// foldName leaves lower-case words without accents or invisible characters,
// with one space between and around them. It splits deleteRow in two.
func foldName(name string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range norm.NFKD.String(name) {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			continue
		}
		if !unicode.In(r, unicode.L, unicode.Mc, unicode.So) {
			r = ' '
		}
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.Is(unicode.So, previous) || unicode.Is(unicode.So, r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return " " + strings.Join(strings.Fields(b.String()), " ") + " "
}

// riskyWords count wherever they stand in a name. They are grouped by language.
var riskyWords = words(`delete, remove, erase, destroy, discard, purge, wipe, revoke, terminate, deactivate, uninstall,
	unsubscribe, overwrite, pay, buy, purchase, donate, withdraw, refund, send, resend, publish, unpublish, deploy,
	place order, place your order, order now, complete order, make payment, make a payment, close account, close my account,
	cancel order, cancel subscription, cancel plan, cancel booking, cancel membership, empty trash, move to trash, 🗑,
	löschen, loeschen, entfernen, verwerfen, kündigen, stornieren, bezahlen, kaufen, bestellen, überweisen, senden, absenden, abschicken, veröffentlichen,
	supprimer, effacer, retirer, résilier, payer, acheter, commander, envoyer, publier,
	eliminar, borrar, suprimir, quitar, pagar, comprar, transferir, enviar, publicar, realizar pedido,
	excluir, apagar, remover, deletar, finalizar compra,
	elimina, cancella, rimuovi, paga, acquista, compra, invia, pubblica,
	verwijder, verwijderen, wissen, betalen, betaal, kopen, verzenden, versturen, publiceren,
	usuń, zapłać, kup, kupuję, zamawiam, wyślij, opublikuj,
	radera, ta bort, betala, köp, skicka, slet, slett, betal,
	sil, kaldır, satın al, ödeme yap, gönder,
	hapus, bayar, beli, kirim, xóa, thanh toán, gửi,
	удалить, стереть, оплатить, купить, заказать, отправить, опубликовать, видалити, сплатити, купити, надіслати,
	削除, 消去, 退会, 解約, 支払う, 購入, 注文する, 注文を確定, 送信, 送金, 投稿する,
	删除, 刪除, 移除, 支付, 付款, 购买, 購買, 下单, 提交, 发送, 發送, 转账, 发布,
	삭제, 탈퇴, 결제, 구매, 송금, 전송, 보내기,
	حذف, دفع, شراء, إرسال, מחק, שלח, हटाएं, हटाएँ, भुगतान, खरीदें, भेजें`)

// riskyVerbs are often nouns or harmless, so they count only at the start
// of a button's name.
var riskyVerbs = words(`submit, confirm, approve, reject, post, reply, share, invite, transfer, order, book, checkout, check out,
	subscribe, upgrade, sell, charge, merge, trash, archive, drop, ban, block, disable, reset, clear all, shut down, restart,
	bestätigen, confirmer, valider, confirmar, conferma, bevestigen, potwierdź, подтвердить`)

// harmlessStarts are the usual names that begin with such a verb and set off nothing.
var harmlessStarts = words(`drop file, drop files, drop a file, drop your, drop image, drop images, drop here, drop down,
	order by, reset filter, reset filters, reset search, reset zoom, clear all filters, block quote`)

var assent = words(`ok, okay, yes, continue, proceed, i understand, ja, oui, sí, sim, tak, да`)

// inertRoles only take focus or hold a value: nothing happens until something
// else is pressed.
var inertRoles = []string{"textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "tab"}

// longestLabel is the most words that a link or an option can have and be a
// command, and not the title of an article.
const longestLabel = 6

// RiskOfPress judges pressing an element by its role and name, and by the text of
// the dialog that it is in, if any.
func RiskOfPress(role, name, dialog string) Risk {
	folded := foldName(name)
	prose := role == "link" || role == "option"
	switch {
	case slices.Contains(inertRoles, role):
		return ""
	case prose && len(strings.Fields(folded)) > longestLabel:
		return ""
	case riskyWords.in(folded), !prose && riskyVerbs.starts(folded) && !harmlessStarts.starts(folded):
		return RiskName
	case assent.starts(folded):
		return RiskOfDialog(dialog)
	}
	return ""
}

// RiskOfDialog judges saying yes to a question.
func RiskOfDialog(question string) Risk {
	folded := foldName(question)
	if riskyWords.in(folded) || riskyVerbs.starts(folded) || strings.Contains(folded, " undone ") || strings.Contains(folded, " are you sure ") {
		return RiskDialog
	}
	return ""
}

// Form is what the gate needs to know of a form that a call would submit.
type Form struct {
	// Button is the name of the button that submits it.
	Button string `json:"button"`
	// Action is the path that it is sent to.
	Action string `json:"action"`
	// Card is true if it has a field for a payment card.
	Card bool `json:"card"`
	// Method is its _method field, by which a POST stands for another method.
	Method string `json:"method"`
}

// RiskOfForm judges submitting a form.
func RiskOfForm(f Form) Risk {
	deletes := strings.EqualFold(f.Method, http.MethodDelete)
	if deletes || f.Card || RiskOfPress("button", f.Button, "") != "" || riskyWords.in(foldName(f.Action)) {
		return RiskForm
	}
	return ""
}
