// The site's own words. Every sentence about the game comes from the server's description.

export const en = {
  title: "Sapiens (unofficial)",
  comma: ", ", colon: ": ", dot: " · ",

  players: "Players", name: "Name", names: ["Red", "Blue", "Green", "Purple"], bot: "Bot",
  minutes: "Minutes for a move (empty for no limit)", rules: "Plugins and options", begin: "Start",
  earlier: "Your earlier games",

  help: "Help", links: "Links", resign: "Resign", newGame: "New game", close: "Close", cancel: "Cancel",
  play: "Play it", back: "Back", undo: "Undo", replay: "Replay", log: "Log",
  you: " (you)", score: "score", held: "Held", used: "Used", food: "food", shelter: "shelter", total: "Total",
  place: (place) => `${place}. `,
  more: "… and more, which is hidden for now", final: "This cannot be undone.",
  watching: "You are watching", undone: (name) => `${name} took a move back`,

  invite: "Whoever opens a player's link plays that seat, so send each only to its player.",
  spectators: "Spectators", copy: "Copy", copied: "Copied",

  resignEnds: "If you resign, the game ends and you lose. This cannot be undone.",
  resignLeaves: "If you resign, you leave for good and cannot win. The others play on, until one player or team is left.",
  hurry: "Your time is up, or nearly. Move soon, or the others can time you out.",
  timeOut: (name) => `Time out ${name}`,
  timeOutAsks: (name) => `${name} has run out of time. If you time them out, they leave the game for good.`,
  newGameAsks: "This game goes on without you here. You can find it again under your earlier games.",

  offline: "The server does not answer. Trying again…", missing: "This game cannot be opened: ",
  failed: "That request went wrong. This is the game as the server has it.",
};

export const ja = {
  title: "サピエンス（非公式）",
  comma: "、", colon: "：", dot: "／",

  players: "人数", name: "名前", names: ["赤", "青", "緑", "紫"], bot: "ボット",
  minutes: "一手の持ち時間（分、空欄は無制限）", rules: "プラグインとオプション", begin: "開始",
  earlier: "これまでのゲーム",

  help: "遊び方", links: "リンク", resign: "投了", newGame: "新規", close: "閉じる", cancel: "やめる",
  play: "決定", back: "戻る", undo: "取り消し", replay: "リプレイ", log: "記録",
  you: "（あなた）", score: "得点", held: "所持", used: "使用済み", food: "食料点", shelter: "住処点", total: "合計",
  place: (place) => `${place}位 `,
  more: "…続きはまだ見えません", final: "この手は取り消せません。",
  watching: "観戦中です", undone: (name) => `${name}が一手取り消しました`,

  invite: "プレイヤーのリンクを開いた人がその席で遊びます。本人にだけ送ってください。",
  spectators: "観戦者", copy: "コピー", copied: "コピー済み",

  resignEnds: "投了するとゲームが終わり、あなたの負けになります。取り消せません。",
  resignLeaves: "投了するとゲームから抜け、勝つことも戻ることもできません。残りが1人か1チームになるまで、ほかの人は続けます。",
  hurry: "持ち時間が残っていないか、あとわずかです。過ぎると時間切れにされることがあります。",
  timeOut: (name) => `${name}を時間切れにする`,
  timeOutAsks: (name) => `${name}は持ち時間を過ぎました。時間切れにすると、ゲームから抜けて戻れません。`,
  newGameAsks: "このゲームはそのまま続きます。「これまでのゲーム」からまた開けます。",

  offline: "サーバーが応答しません。再接続しています…", missing: "このゲームは開けません：",
  failed: "送信に失敗しました。サーバーにある現在の局面を表示します。",
};
