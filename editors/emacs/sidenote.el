;;; sidenote.el --- Review comments through eglot  -*- lexical-binding: t -*-

;;; Commentary:
;; Load this file, then run M-x eglot in a Markdown buffer.

;;; Code:

(require 'eglot)

(add-to-list 'eglot-server-programs '((markdown-mode gfm-mode) "sidenote" "lsp"))

(defun sidenote--run (command)
  "Run the server's COMMAND on the current document."
  (jsonrpc-request (eglot-current-server) :workspace/executeCommand (list :command command)))

(defun sidenote-preview ()
  "Open the preview in the browser."
  (interactive)
  (sidenote--run "sidenote.openPreview"))

(defun sidenote-send ()
  "Send the new comments to the agent."
  (interactive)
  (sidenote--run "sidenote.send"))

(provide 'sidenote)
;;; sidenote.el ends here
