// This is a script of its own, in old syntax, so that it runs in a browser that cannot even parse the rest.
window.dreamtickNeedsNewerBrowser = function () {
  var message = document.getElementById("message");
  if (message) {
    message.textContent =
      "This browser cannot play the game. It needs WebAssembly with SIMD and exceptions, " +
      "as in Chrome 95, Firefox 113, Safari 16.4 and later ones.";
  }
};

if (!window.WebAssembly || !window.DecompressionStream) window.dreamtickNeedsNewerBrowser();
window.addEventListener("error", function (event) {
  if (event.error instanceof SyntaxError) window.dreamtickNeedsNewerBrowser();
});
