// Written from sandbox/server/messages.py by `python -m support.page_types`.

/** @typedef {{label: string, least: number, most: number, ticks: Array<[number, string]>}} Axis */
/** @typedef {{points: Array<[number, number]>, colour: [number, number, number], style: "dots" | "line" | "rings" | "thin", label: string}} Curve */
/** @typedef {{across: Axis, up: Axis, curves: Array<Curve>}} Chart */
/** @typedef {{number: number, colour: [number, number, number], table: string, speed_label: string, speed: string, spin: string, distance: string, time: string, note: string, fell: boolean, hit: HitView | null}} ShotFigures */
/** @typedef {{slope: number, angle: string, slid: number, friction: number, downhill: number, running: boolean, result: Array<string>}} TiltView */
/** @typedef {{time: number, length: number, words: string, paused: boolean}} Timeline */
/** @typedef {{timeline: Timeline, last: ShotFigures | null, shots: Array<ShotFigures>, experiment: "shots" | "sweep" | "tilt" | null, choice: FormField | null, chart: Chart | null, note: string, tilt: TiltView | null}} BenchView */
/** @typedef {{value: unknown, label: string, note: string, when: Record<string, Array<unknown>>}} FormOption */
/** @typedef {{least: number, most: number, step: number, decimals: number, unit: string, limits: [number, number] | null}} FormSlider */
/** @typedef {{key: string, label: string, default: unknown, options: Array<FormOption>, slider: FormSlider | null, note: string, when: Record<string, Array<unknown>>, page: string, column: number}} FormField */
/** @typedef {{id: string, value: number, label: string, face: "heads" | "tails" | null, doubtful: boolean, pixel: [number, number], radius: number, outline: Array<[number, number]>, value_given: boolean, face_given: boolean}} PhotoCoin */
/** @typedef {{coins: [string, string], pixel: [number, number], touching: boolean}} PhotoPair */
/** @typedef {{size: [number, number], currency: string, values: Array<FormOption>, coins: Array<PhotoCoin>, pairs: Array<PhotoPair>, chosen: string | null, heaped: boolean, count: string, values_note: string, values_doubtful: boolean, faces_note: string, guess: FormField | null, can_undo: boolean, can_play: boolean, photo: string, picture: string}} PhotoView */
/** @typedef {{label: string, value: string, interval: string}} FilmFigure */
/** @typedef {{label: string, counted: boolean, can_toggle: boolean, chart: Chart, clip: string}} FilmSlide */
/** @typedef {{friction: number | null, interval: [number, number] | null, restitution: number | null, restitution_interval: [number, number] | null, figures: Array<FilmFigure>, warnings: Array<string>, suspect: boolean, urgent: boolean, slope: [number, number] | null, slides: Array<FilmSlide>, picture: string}} FilmView */
/** @typedef {{can_measure: boolean, doing: string, share: number, refusal: string, result: FilmView | null, film: string}} FilmStatus */
/** @typedef {{type: "ring_mark", style: "blame" | "halo" | "movable" | "outline" | "pin", at: [number, number], radius: number, colour: [number, number, number], alpha: number}} RingMark */
/** @typedef {{type: "landing_mark", at: [number, number], radius: number, start: number, length: number}} LandingMark */
/** @typedef {{type: "spin_mark", at: [number, number], radius: number, start: number, length: number}} SpinMark */
/** @typedef {{type: "shot_map_mark", at: [number, number], arcs: Array<[number, number, number, number]>}} ShotMapMark */
/** @typedef {{type: "path_mark", style: "arrow" | "edge" | "line" | "route" | "ruler" | "trail", path: Array<[number, number]>, colour: [number, number, number], tip: number}} PathMark */
/** @typedef {{type: "touch_mark", at: [number, number]}} TouchMark */
/** @typedef {{type: "ghost_mark", coin: string, face: "heads" | "tails", at: [number, number], look: {currency: string, value: number, face: "heads" | "tails", hole: number}, diameter: number, angle: number, alpha: number}} GhostMark */
/** @typedef {{type: "obstacle_mark", kind: "cup" | "saucer" | "peg", at: [number, number], diameter: number, alpha: number}} ObstacleMark */
/** @typedef {{type: "zone_mark", at: [number, number], radius: number, colour: [number, number, number], alpha: number, bullseye: boolean}} ZoneMark */
/** @typedef {{type: "band_mark", at: [number, number], size: [number, number], depth: number, colour: [number, number, number], alpha: number}} BandMark */
/** @typedef {{at: [number, number], radius: number, text: string, colour: [number, number, number], shift: [number, number], size: number, badge: boolean}} Label */
/** @typedef {{headline: string, text: string, coin: string | null, picture: string | null, foul: boolean, look: {currency: string, value: number, face: "heads" | "tails", hole: number} | null}} Card */
/** @typedef {{name: string, note: string, kind: "bot" | "open" | "person", mine: boolean, online: boolean, active: boolean, out: boolean, wins: number, flips: number | null, fouls: number, clock: number | null, ticking: boolean}} SeatView */
/** @typedef {{question: "rematch" | "seat" | "take_back", text: string, agreed: boolean, unanswerable: number | null}} OfferView */
/** @typedef {{title: string, text: string, house: boolean}} RuleView */
/** @typedef {{look: {currency: string, value: number, face: "heads" | "tails", hole: number}, first: number, age: number, in_the_air: string, landed: string}} TossView */
/** @typedef {{title: string, choices: Array<string>}} EndingView */
/** @typedef {{lesson: boolean, title: string, place: string, text: string, task: string}} CourseView */
/** @typedef {{type: "game_view", revision: number, phase: "over" | "playing" | "waiting", seats: Array<SeatView>, watchers: number, status: string, card: Card, can: Array<"agree" | "ask_seat" | "decline" | "flip" | "hand_back" | "hint" | "leave" | "move" | "redo" | "rehearse" | "rematch" | "sit" | "take_back" | "undo">, resign: number | null, offer: OfferView | null, rematch: boolean, flips: boolean, summary: string, rules: Array<RuleView>, turns: number, hints: boolean, flicking: boolean, resign_question: string, warning: string, notice: string, own_card: Card | null, toss: TossView | null, ending: EndingView | null, course: CourseView | null}} GameView */
/** @typedef {{number: number | null, seat: number, card: Card, spoken: string, target: {currency: string, value: number, face: "heads" | "tails", hole: number} | null, flip: boolean, turned: Array<{currency: string, value: number, face: "heads" | "tails", hole: number}>}} TurnView */
/** @typedef {{type: "history", turns: Array<TurnView>}} GameHistory */
/** @typedef {{label: string, coin: string, kind: "join" | "roll" | "leave" | "flip", touches: Array<string>, at: [number, number] | null, flip: boolean}} MoveView */
/** @typedef {{type: "legal_moves", revision: number, moves: Array<MoveView>}} LegalMoves */
/** @typedef {{title: string, momentum: [string, string], energy: [string, string]}} HitView */
/** @typedef {{figures: [string, string, string], points: Array<[number, number]>, colour: [number, number, number]}} ShotCurve */
/** @typedef {{hit: HitView | null, curves: Array<ShotCurve>, spin: string, duration: string}} ShotView */
/** @typedef {{headline: string, score: string, offers: Array<"list" | "next" | "retry" | "save" | "your_turn">}} ChallengeEnding */
/** @typedef {{type: "challenge_view", title: string, task: string, tip: string, flicks: number, par: number, best: string, banner: string, banner_colour: [number, number, number], round: string, shot: ShotView | null, ending: ChallengeEnding | null, has_solution: boolean, following: string | null}} ChallengeView */
/** @typedef {{chances: Array<number>, solved: boolean, winner: number | null}} GraphPoint */
/** @typedef {{summary: string, progress: number | null, graph: Array<GraphPoint | null>, mistakes: Array<number>}} AnalysisView */
/** @typedef {{headline: string, text: string}} Banner */
/** @typedef {{type: "review_view", seats: Array<SeatView>, flips: boolean, card: Card, first: number, last: number, shown: number, playing: boolean, count: string, on_line: boolean, banner: Banner | null, analysis: AnalysisView | null, can: Array<"hint" | "leave_line" | "next_mistake" | "play_on" | "retry" | "show_better">}} ReviewView */
/** @typedef {{type: "device_progress", solved: Array<string>, hinted: Array<string>, scores: Record<string, [number, number]>}} DeviceProgress */
/** @typedef {{name: string, number: number, title: string, state: "finished" | "hinted" | "new" | "solved", grade: number, note: string}} GalleryEntry */
/** @typedef {{title: string, about: string, entries: Array<GalleryEntry>, suggested: string | null}} Gallery */
/** @typedef {{type: "hello", protocol: number, language?: string, token?: string | null, touch?: boolean, ready?: boolean}} Hello */
/** @typedef {{type: "pointer_down", seq: number, revision: number, x: number, y: number, time: number, scale: number, flick?: boolean, room?: number, fingertip?: boolean, reach?: number}} PointerDown */
/** @typedef {{type: "pointer_move", seq: number, x: number, y: number, time: number, earlier?: Array<[number, number, number]>}} PointerMove */
/** @typedef {{type: "pointer_up", seq: number, time?: number | null}} PointerUp */
/** @typedef {{type: "pointer_cancel", seq: number}} PointerCancel */
/** @typedef {{type: "press_key", seq: number, revision: number, key: "down" | "enter" | "escape" | "f" | "left" | "right" | "up"}} PressKey */
/** @typedef {{type: "flip_coin", seq: number, revision: number, coin?: string | null}} FlipCoin */
/** @typedef {{type: "play_move", seq: number, revision: number, index: number}} PlayMove */
/** @typedef {{type: "hand_turn_back", seq: number, revision: number}} HandTurnBack */
/** @typedef {{type: "resign", seq: number, revision: number, seat: number}} Resign */
/** @typedef {{type: "propose", seq: number, revision: number, question: "rematch" | "seat" | "take_back"}} Propose */
/** @typedef {{type: "agree", seq: number, revision: number, question: "rematch" | "seat" | "take_back"}} Agree */
/** @typedef {{type: "decline", seq: number}} Decline */
/** @typedef {{type: "sit", seq: number, seat: number, name?: string}} Sit */
/** @typedef {{type: "ask_seat", seq: number, seat: number}} AskSeat */
/** @typedef {{type: "leave_seat", seq: number}} LeaveSeat */
/** @typedef {{type: "set_ready", seq: number, ready: boolean}} SetReady */
/** @typedef {{type: "ask_hint", seq: number}} AskHint */
/** @typedef {{type: "ask_moves", seq: number}} AskMoves */
/** @typedef {{type: "ask_past", seq: number, turn: number}} AskPast */
/** @typedef {{type: "set_language", seq: number, language: string}} SetLanguage */
/** @typedef {{type: "ping", seq: number}} Ping */
/** @typedef {{type: "set_surface", seq: number, name?: string | null, friction?: number | null, restitution?: number | null}} SetSurface */
/** @typedef {{type: "set_field", seq: number, key: string, value: string | boolean | number | null}} SetField */
/** @typedef {{type: "type_figure", seq: number, key: string, text: string}} TypeFigure */
/** @typedef {{type: "lay_patch", seq: number, surface: string, friction: number, static_friction: number, x: number, y: number, width?: number | null, height?: number | null, angle?: number, diameter?: number | null, inner_diameter?: number}} LayPatch */
/** @typedef {{type: "free_command", seq: number, command: "deselect" | "remove_selected" | "shoot" | "shoot_again" | "undo"}} FreeCommand */
/** @typedef {{type: "forget_shot", seq: number, number: number}} ForgetShot */
/** @typedef {{type: "ask_shot_data", seq: number}} AskShotData */
/** @typedef {{type: "reset_table", seq: number, currency?: string | null}} ResetTable */
/** @typedef {{type: "command", seq: number, name: "back" | "forward" | "hint" | "leave_line" | "next_mistake" | "play_or_pause" | "restart" | "retry" | "show_better" | "show_solution" | "undo"}} Command */
/** @typedef {{type: "go_to", seq: number, played: number}} GoTo */
/** @typedef {{link: string, qr: string}} OtherLink */
/** @typedef {{type: "welcome", protocol: number, token: string, link: string, qr: string, record: string, other_links: Array<OtherLink>}} Welcome */
/** @typedef {{type: "series", previous: string | null, latest: string | null}} Series */
/** @typedef {{id: string, label: string, diameter: number, heads: string, tails: string, shadow: string}} CoinArt */
/** @typedef {{type: "stage", width: number, height: number, ground: string, box: [number, number, number, number], coins: Array<CoinArt>, hiss: string, surface: string, friction: number, restitution: number, level: string, slope: string}} Stage */
/** @typedef {{coin: string, x: number, y: number, angle: number, face: "heads" | "tails", squash: number, lift: number, scale: number, opacity: number, shadow: [number, number, number]}} CoinPose */
/** @typedef {{type: "frame", poses: Array<CoinPose>, under: Array<RingMark | LandingMark | SpinMark | ShotMapMark | PathMark | TouchMark | GhostMark | ObstacleMark | ZoneMark | BandMark>, over: Array<RingMark | LandingMark | SpinMark | ShotMapMark | PathMark | TouchMark | GhostMark | ObstacleMark | ZoneMark | BandMark>, finger: [number, number] | null, pressed: boolean, moving: boolean, sounds: Array<[string, number]>, hiss: [number, number] | null, hiss_sound: string, speed: number, time: number, labels: Array<Label>}} FrameMessage */
/** @typedef {{type: "free_view", text: string, tab: "play" | "coins" | "build" | "table" | "goal", fields: Array<FormField>, figures: Record<string, string>, can: Array<"become_sandbox" | "play_again" | "remove_selected" | "set_off" | "shoot" | "shoot_again" | "try_challenge" | "undo">, bench: BenchView, restore: Array<SetField | LayPatch>}} FreeView */
/** @typedef {{type: "shot_data", csv: string}} ShotData */
/** @typedef {{type: "past", turn: number, frame: FrameMessage}} Past */
/** @typedef {{title: string, text: string, picture: string}} RulePicture */
/** @typedef {{type: "help_view", gist: string, pictures: Array<RulePicture>, others: Array<RuleView>, gestures: Array<RuleView>}} HelpView */
/** @typedef {{type: "course_order", following: string | null, ends_rules: boolean}} CourseOrder */
/** @typedef {{type: "retry_after", turns: number}} RetryAfter */
/** @typedef {{type: "pong", seq: number}} Pong */
/** @typedef {{type: "refused", reason: string, text: string, final: boolean}} Refused */
/** @typedef {{player: string, name?: string}} SeatChoice */
/** @typedef {{seats: Array<SeatChoice>, setup?: Record<string, string | boolean | number | null>, first?: number | null, photo?: string | null, friction?: number | null, restitution?: number | null}} NewTable */
/** @typedef {{coin: string, slowed?: number, left_out?: Array<number> | null}} FilmChoices */
/** @typedef {{table: string, token: string}} TableCreated */
/** @typedef {{gallery: Gallery, pictures: Array<string>}} PicturedGallery */
/** @typedef {{seat: number}} CopyTable */
/** @typedef {{table: string, token: string}} KnownTable */
/** @typedef {{tables: Array<KnownTable>}} KnownTables */
/** @typedef {{table: string, title: string, status: string, changed: number, rank: number, started: boolean, over: boolean, your_move: boolean, with_friends: boolean, previous: string | null}} ListedGame */
/** @typedef {{games: Array<ListedGame>}} GameList */
/** @typedef {{url: string | null}} NamedAddress */
/** @typedef {{name: string, label: string, friction: number, swatch: string}} SurfaceView */
/** @typedef {{pressed: string, raised: string, size: [number, number], hotspot: [number, number]}} FingerArt */
/** @typedef {{protocol: number, language: string, languages: Record<string, string>, phrases: Record<string, string>, colours: Record<string, [number, number, number]>, seat_colours: Array<[number, number, number]>, players: Array<FormOption>, form: Array<FormField>, film_form: Array<FormField>, surfaces: Array<SurfaceView>, rules: Array<RulePicture>, cover: string, finger: FingerArt, pin: string, obstacles: Record<string, string>, shadow_spread: number, camera: boolean, limits: Record<string, number>}} Catalogue */
/** @typedef {{type: "set_value", coin: string, value: number}} SetValue */
/** @typedef {{type: "set_face", coin: string, face: "heads" | "tails" | null}} SetFace */
/** @typedef {{type: "set_touch", coins: [string, string], touching: boolean}} SetTouch */
/** @typedef {{type: "set_currency", currency: string}} SetCurrency */
/** @typedef {{type: "add_coin", pixel: [number, number]}} AddCoin */
/** @typedef {{type: "remove_coin", coin: string}} RemoveCoin */
/** @typedef {{type: "accept_guesses", accepted: boolean}} AcceptGuesses */
/** @typedef {{type: "undo_correction"}} UndoCorrection */
/** @typedef {{text: string, blank: string}} SentencePart */
/** @typedef {{label: string, rule: string, chosen: boolean}} BlankOption */
/** @typedef {{key: string, title: string, options: Array<BlankOption>, note: string}} Blank */
/** @typedef {{rule: string, sentence: string, parts: Array<SentencePart>, blanks: Array<Blank>, usual_name: string}} ComposerView */
/** @typedef {{coins: Array<"doubtful" | "empty" | "sure">, mark: number | null, mark_label: string}} CoinRow */
/** @typedef {{question: string, answer: string, detail: string, mood: "bad" | "good" | "plain" | "unknown", picture: CoinRow | null, differs: boolean}} Answer */
/** @typedef {{answers: Array<Answer>, basis: string, legend: string}} VerdictCard */
/** @typedef {{composer: ComposerView, name: string, longest_name: number, setup: Record<string, string | boolean | number | null>, link: string, printed: Array<RulePicture>, verdict: VerdictCard | null}} WorkshopView */
/** @typedef {{seconds: number, frame: FrameMessage, card: Card | null}} ExampleStep */
/** @typedef {{stage: Stage, sight: [number, number, number, number], steps: Array<ExampleStep>}} ExampleView */
/** @typedef {Hello | PointerDown | PointerMove | PointerUp | PointerCancel | PressKey | FlipCoin | PlayMove | HandTurnBack | Resign | Propose | Agree | Decline | Sit | AskSeat | LeaveSeat | SetReady | AskHint | AskMoves | AskPast | SetLanguage | Ping | SetSurface | SetField | TypeFigure | LayPatch | FreeCommand | ForgetShot | AskShotData | ResetTable | Command | GoTo} PageMessage */
/** @typedef {Welcome | Series | Stage | FrameMessage | GameView | GameHistory | FreeView | ShotData | LegalMoves | Past | DeviceProgress | ChallengeView | ReviewView | HelpView | CourseOrder | RetryAfter | Pong | Refused} ServerMessage */
/** @typedef {SetValue | SetFace | SetTouch | SetCurrency | AddCoin | RemoveCoin | AcceptGuesses | UndoCorrection} Correction */
/** @typedef {RingMark | LandingMark | SpinMark | ShotMapMark | PathMark | TouchMark | GhostMark | ObstacleMark | ZoneMark | BandMark} Mark */

export const PROTOCOL = 1;
export const WITH_REVISION = ["pointer_down", "press_key", "flip_coin", "play_move", "hand_turn_back", "resign", "propose", "agree"];
