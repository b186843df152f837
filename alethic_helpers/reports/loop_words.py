"""The loop's words on formatting and on a draft that the machine refuted."""

ENGLISH = {
    "beautifier_reworded": "[Beautify] {count} passage(s) changed in meaning, first “{first}”; "
    "the derivation is shown unformatted",
    "textbook_reworded": "[Textbook] {count} passage(s) changed in meaning, first “{first}” "
    "— falling back to simple beautifier",
    "beautifier_dropped": "[Beautify] Dropped, as a second opinion objects to the draft",
    "no_confidence": "none (refuted by machine)",
    "refuted_at": "The machine refuted {refutation}",
}
CHINESE = {
    "beautifier_reworded": "[排版] 有 {count} 处文字的意思变了，第一处是“{first}”；改为给出未排版的推导",
    "textbook_reworded": "[教材] 有 {count} 处文字的意思变了，第一处是“{first}”；改用普通排版",
    "beautifier_dropped": "[排版] 复审对文稿有异议，排版结果不予采用",
    "no_confidence": "无（已被机器否定）",
    "refuted_at": "机器否定了{refutation}",
}
