import SatchelCore

@testable import TestSupport

extension Scratch {
  /// A made-up form in two languages, with most kinds of question. It needs `waterpoints.csv`.
  func waterPointForm() throws -> Bytes {
    let survey = """
      type|name|label::Français (fr)|label::Kiswahili (sw)|required|relevant|constraint|calculation|choice_filter|appearance|constraint_message::Kiswahili (sw)|default
      begin_group|ident|Identification|Utambulisho
      date|day|Date de la visite|Tarehe ya ziara|yes|||||||today()
      select_one district|district|District|Wilaya|yes
      select_one village|village|Village|Kijiji|yes||||district = ${district}|minimal
      select_one_from_file waterpoints.csv|wp|Point d'eau|Kituo cha maji|yes
      text|code|Numéro du point|Namba ya kituo|yes||regex(., 'WP-[0-9]{3}')||||Andika kama WP-123
      calculate|last||||||pulldata('waterpoints', 'last_status', 'name', ${code})
      note|known|Dernier état : ${last}|Hali ya mwisho: ${last}
      geopoint|gps|Position|Mahali|yes
      end_group
      begin_group|func|Fonctionnement|Utendaji
      select_one state|state|État|Hali|yes
      select_multiple fault|faults|Pannes|Hitilafu|||not(selected(., 'none') and count-selected(.) > 1)
      text|faults_other|Autre panne|Hitilafu nyingine|yes|selected(${faults}, 'other')
      integer|fill_s|Secondes|Sekunde|yes
      calculate|flow||||||round(1200 div ${fill_s})
      integer|households|Ménages desservis|Kaya zinazohudumiwa
      range|risk|Risque|Hatari
      image|photo_wp|Photo du point d'eau|Picha ya kituo|yes
      image|photo_fault|Photo de la panne|Picha ya hitilafu
      end_group
      begin_group|users|Usagers|Watumiaji
      note|consent|Lisez la note de consentement.|Soma maelezo ya ridhaa kwa sauti.
      begin_repeat|interview|Entretien|Mahojiano
      text|resp_name|Nom|Jina|yes
      select_one yn|content|Satisfait ?|Ameridhika?|yes
      text|why|Pourquoi ?|Kwa nini?|yes|${content} = 'no'
      image|photo_jerrycan|Photo du bidon|Picha ya dumu
      end_repeat
      calculate|n_int||||||count(${interview})
      image|sign|Signature|Sahihi||||||signature
      end_group
      """
    let choices = """
      list_name|name|label::Français (fr)|label::Kiswahili (sw)|district
      district|uvira|Uvira|Uvira
      district|fizi|Fizi|Fizi
      village|sange|Sange|Sange|uvira
      village|baraka|Baraka|Baraka|fizi
      state|good|Fonctionne|Kinafanya kazi
      state|partly|Fonctionne en partie|Kinafanya kiasi
      fault|leak|Fuite|Uvujaji
      fault|other|Autre|Nyingine
      fault|none|Aucune|Hakuna
      yn|yes|Oui|Ndiyo
      yn|no|Non|Hapana
      """
    let settings = "form_id|version|form_title|default_language\nwp_visit|1|Visite|Français (fr)"
    return try xlsform(survey, choices: choices, more: ["settings": settings])
  }
}
