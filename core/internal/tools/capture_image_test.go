package tools_test

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func decodePicture(t *testing.T, reply testkit.Reply, format string) image.Image {
	t.Helper()
	picture, got, err := image.Decode(bytes.NewReader(reply.Image))
	if err != nil || got != format || reply.ImageType != "image/"+format {
		t.Fatalf("want a %s, got %q as %s: %v", format, got, reply.ImageType, err)
	}
	if picture.Bounds().Dx() > 800 || len(reply.Image) >= 100_000 {
		t.Errorf("the picture is %v and has %d bytes", picture.Bounds(), len(reply.Image))
	}
	return picture
}

func isGreen(picture image.Image, x, y int) bool {
	r, g, b, _ := picture.At(x, y).RGBA()
	return g > 0xc000 && r < 0x4000 && b < 0x4000
}

func TestEvenNoiseFitsTheLimits(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<canvas id=c width=1200 height=700></canvas><script>
		const noise = new ImageData(1200, 700)
		for (let i = 0, seed = 1; i < noise.data.length; i++) noise.data[i] = i % 4 == 3 ? 255 : (seed = seed * 16807 % 2147483647) % 256
		c.getContext("2d").putImageData(noise, 0, 0)</script>`)
	decodePicture(t, agent.Must("capture_image", nil).Has("of the viewport", "multiply"), "jpeg")
	decodePicture(t, agent.Must("capture_image", `{"format":"png"}`), "png")
	decodePicture(t, agent.Must("capture_image", `{"format":"webp"}`), "webp")
}

func TestPicturesOfAnElementAndOfTheWholePage(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<body style="margin:0"><p hidden id=gone>Gone</p><div style="height:3000px"></div>
		<div id=box style="margin-left:40px;width:200px;height:100px;background:#0f0"></div>`)
	whole := decodePicture(t, agent.Must("capture_image", `{"full_page":true}`).Has("×3100"), "jpeg")
	if !isGreen(whole, 80, whole.Bounds().Dy()-20) || isGreen(whole, 80, 20) {
		t.Error("the box is not at the bottom of the page")
	}
	for _, device := range []string{"desktop", "iphone"} {
		agent.Must("configure_session", testkit.Args{"device": device})
		box := decodePicture(t, agent.Must("capture_image", `{"target":"#box","format":"png"}`), "png")
		if box.Bounds().Size() != image.Pt(200, 100) || !isGreen(box, 2, 2) || !isGreen(box, 197, 97) {
			t.Errorf("on a %s the element's picture is %v, or not all green", device, box.Bounds())
		}
	}
	agent.Fails("not_found", "capture_image", `{"target":"#gone"}`).Has("not visible")
}

func TestMarksAreDrawnOnThePictureAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/frame", `<body style="margin:0"><button style="width:100px;height:40px">Inner</button>`)
	agent := testkit.NewAgent(t)
	agent.Must("configure_session", `{"viewport":"800x600"}`)
	agent.Navigate(site.Page("/", `<button>Outer</button><button style="position:absolute;top:2000px">Far</button>
		<iframe style="position:absolute;left:300px;top:200px;border:0" src="{{other}}/frame"></iframe>`))
	agent.Must("wait_for", `{"text":"Inner"}`)
	markup := agent.Eval("document.documentElement.outerHTML")
	reply := agent.Must("capture_image", `{"marks":true,"format":"png"}`).Has(`button "Outer"`, `button "Inner"`).Lacks("Far")
	if r, g, _, _ := decodePicture(t, reply, "png").At(300, 220).RGBA(); r < 0xc000 || g > 0x4000 {
		t.Error("the button in the frame has no outline")
	}
	agent.Click(reply.Refs("button", "Inner")[0])
	agent.Expect("document.documentElement.outerHTML", markup)
	decodePicture(t, agent.Must("capture_image", `{"marks":true,"format":"webp"}`), "webp")
}

func TestSavedFilesStayInTheOutputFolder(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<h1>Invoice</h1>`)
	var dir string
	for args, magic := range map[string]string{`{"format":"pdf"}`: "%PDF", `{"save":"shot.png"}`: "\x89PNG", `{"save":true}`: "\xff\xd8"} {
		var saved struct{ Path string }
		agent.Must("capture_image", args).Decode(&saved)
		if content, err := os.ReadFile(saved.Path); !bytes.HasPrefix(content, []byte(magic)) {
			t.Errorf("%s saved no such file: %v", args, err)
		}
		dir = filepath.Dir(saved.Path)
		t.Cleanup(func() { _ = os.Remove(saved.Path) })
	}
	outside, link := t.TempDir(), filepath.Join(dir, "link")
	if err := os.Symlink(outside, link); err != nil {
		t.Fatal(err)
	}
	defer os.Remove(link)
	up, _ := filepath.Rel(dir, outside)
	for _, folder := range []string{up, outside, "link"} {
		agent.Fails("forbidden", "capture_image", testkit.Args{"save": filepath.Join(folder, "shot.png")})
	}
	if files, _ := os.ReadDir(outside); len(files) > 0 {
		t.Errorf("written outside: %v", files)
	}
	agent.Fails("invalid_args", "capture_image", `{"save":"shot.png","format":"jpeg"}`)
}
