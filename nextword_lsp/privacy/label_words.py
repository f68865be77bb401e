"""The words by which `labels.py` knows a label. Case and accents make no difference."""

import unicodedata

from nextword_lsp.text.tokens import search_key


def _phrases(text: str) -> list[str]:
    return [search_key(phrase.strip()) for phrase in text.split(",")]


def _words(text: str) -> frozenset[str]:
    return frozenset(search_key(text).split())


def _either_form(text: str) -> list[str]:
    """Composed and decomposed, for words that are searched for in the text as it stands."""
    return sorted({*text.split(), *unicodedata.normalize("NFD", text).split()})


def _combined(kinds: str, nouns: str) -> list[str]:
    return [f"{kind} {noun}{s}" for kind in _phrases(kinds) for noun in _phrases(nouns) for s in ("", "s")]


# These name a secret wherever they stand. The spaces in one may be left out, or be hyphens or underscores.
CLEAR_NOUNS = [
    *_combined("pass", "word, phrase, code, key"),
    *_combined("seed, recovery, backup, secret, mnemonic, wallet", "phrase, word, seed"),
    *_combined(
        """backup, recovery, access, security, secret, pin, door, gate, alarm, safe, lock, unlock, garage,
        entry, activation, verification, scratch, emergency, wifi, wlan, fa, mfa, otp, totp, puk""",
        "code",
    ),
    *_combined(
        """api, secret, access, private, licence, license, product, auth, client, bearer, encryption, master,
        recovery, signing, ssh, gpg, pgp, wifi, wlan, wpa, network, app, refresh, session, deploy, webhook,
        bot, oauth, jwt, otp, totp, github, gitlab, slack, aws, npm, openai, activation""",
        "key, token, secret",
    ),
    *_combined("bank, card, sim, phone, atm, debit, visa", "pin"),
    *_combined("security, secret", "answer, question"),
    *_combined("safe, lock, padlock", "combination, combo"),
    *_phrases(
        """passwd, pwd, pwds, pw, pws, pswd, psw, psk, pin number, credentials, creds, logins, login details,
        login info, wifi pass, cvv, cvc, puk, maiden name,
        Passwort, Passwörter, Passwoerter, Kennwort, Kennwörter, Zugangsdaten, Anmeldedaten, Geheimzahl,
        Zugangscode, Wiederherstellungscode, Wiederherstellungscodes, Wiederherstellungsschlüssel,
        Wiederherstellungsphrase, API Schlüssel, WLAN Schlüssel, Netzwerkschlüssel, Lizenzschlüssel,
        mot de passe, mots de passe, mdp, phrase de passe, phrase secrète, phrase de récupération,
        code secret, code d accès, codes de secours, codes de récupération, identifiants, clé API, clé d API,
        clé secrète, clé privée, clé wifi, digicode,
        contraseña, contraseñas, clave de acceso, clave secreta, clave privada, clave wifi, clave API,
        frase semilla, frase de recuperación, códigos de recuperación, credenciales, contrasenya,
        senha, senhas, palavra passe, palavras passe, chave secreta, chave privada, chave de API, credenciais,
        frase de recuperação, códigos de recuperação, contrasinal, pasahitza,
        parola d ordine, parola d accesso, chiave segreta, chiave privata, chiave API, codice segreto,
        credenziali, frase di recupero,
        wachtwoord, wachtwoorden, paswoord, inloggegevens, toegangscode, herstelcode, herstelzin,
        lösenord, passord, adgangskode, adgangskoder, kodeord, pinkod, pinkode, lykilorð, salasana, salasanat,
        hasło, hasła, heslo, hesla, geslo, lozinka, lozinke, jelszó, jelszavak, parool, slaptažodis,
        şifre, şifresi, şifreler, şifrem, κωδικός, κωδικοί, κωδικός πρόσβασης, συνθηματικό,
        пароль, пароли, паролі, парола, лозинка, пин код, секретный ключ, кодовое слово, сид фраза"""
    ),
]
# These are ordinary words too.
VAGUE_NOUNS = _phrases(
    """key, keys, token, tokens, secret, secrets, pass, pin, pins, login, credential, seed, mnemonic, wifi,
    wi fi, wlan, Schlüssel, clé, clave, claves, chave, chiave, parola, sleutel, ключ, токен, пин"""
)
# One of these makes a label of a compound: "wifipassword", "Routerkennwort".
COMPOUND_ENDS = tuple(
    _phrases(
        """password, passwords, passwd, passphrase, apikey, passwort, passwörter, kennwort, kennwörter,
        wachtwoord, lösenord, passord, adgangskode, salasana, jelszó"""
    )
)
# Chinese, Japanese and Korean nouns, which may stand within a run of letters.
UNSPACED_NOUNS = _either_form(
    """密码 密碼 口令 密钥 密鑰 金鑰 秘钥 私钥 私鑰 助记词 助記詞 恢复码 恢复短语 备用码 令牌
    パスワード パスフレーズ パスコード 暗証番号 秘密鍵 合言葉 APIキー シードフレーズ リカバリーフレーズ
    リカバリーコード バックアップコード アクセストークン 비밀번호 패스워드 암호 비번"""
)

# Beside a noun, these show that passwords are the subject, and that none is given: "Choosing passwords".
TOPICS = _words(
    """reset resets resetting change changes changing changed forgot forgotten forget lost choose choosing
    create creating enter entering updating storing rotate rotating manage managing generate generating
    hashing hashed expired reuse sharing cracking strong weak using setting getting handling problem problems
    cryptography zurücksetzen ändern vergessen richtlinie richtlinien sichere réinitialiser réinitialisation
    oublié changer modifier politique gestionnaire restablecer restablecimiento cambiar cambio olvidada
    recuperar política gestor redefinir redefinição alterar esqueci reimpostare reimpostazione dimenticata
    cambiare vergeten wijzigen herstellen glömt återställ zmiana resetowanie сброс смена восстановление забыли
    good bad common use"""
)
# These show it only after the noun: "Password security", but "Home security password".
TOPICS_AFTER = _words(
    """storage rotation manager managers management generator hash hashes policy policies rules requirements
    strength length complexity security safety hygiene protection protected recovery expiry expiration attack
    attacks theft leak leaks field fields prompt form page authentication validation format tips advice guide
    guidelines best required based flow scopes exchange less free support history store update secure"""
)
UNSPACED_TOPICS = _either_form(
    "重置 重設 忘记 忘記 如何 修改 更改 找回 关于 關於 输入 輸入 安全な 忘れ 変更 再設定 변경 재설정"
)
# These stand in sentences, but hardly in the name of a thing.
SENTENCE_WORDS = _words(
    """a an i you your he she we they it its his her their this that these those there here who what which why
    how when where if because but not no never always is are was were be been am has have had does did can
    could will would should must may might with without about from into than then so as by any each every
    ich du sie wir ist sind nicht ein eine dein ihr wie je tu vous nous est sont une votre pas comment es son
    una su como você não um uma sua è non il je niet een uw jest nie jak я вы мы не как это"""
)
# These join a noun to what it is for: "password for the router".
LINKS = _words(
    """for to of on at in and or für fürs vom von zum zur und pour de du des et para del y do da e per di
    della voor van en för till dla для от к и"""
)
# After these, a heading may be an essay's: "Passwords in practice".
LOOSE_LINKS = _words("of in on to")
# Verbs that give a value: "the password is ...".
COPULAS = _words("is was are ist lautet est es é è är er jest")
UNSPACED_COPULAS = _either_form("是 为 為 は 는 은")
# After a title, these change nothing: "Password list".
LISTINGS = _words("list lists etc liste 列表 一覧 本")
INDEFINITES = _words("a an each every any")
# What follows a copula when it gives none. So do sentence words, links and topics.
PREDICATES = _words(
    """the too very only also often usually already more most much one set sent kept known shown given written
    made lost stolen wrong correct incorrect invalid valid empty blank missing needed optional long short good
    bad easy hard safe important sensitive case present available different unique like stored used saved
    encrypted compromised provided included specified generated shared found leaked revoked discarded checked
    verified accepted rejected expired likely probably falsch zu trop muy muito"""
)
