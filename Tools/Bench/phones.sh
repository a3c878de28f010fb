#!/usr/bin/env bash
# The part of bench.sh in which phones hand their submissions to a device.

phone_count=30

tank_xml() {
  printf '<data id="tank" version="1"><assignment/><level>%s</level><picture>%s</picture><meta><instanceID>uuid:%s</instanceID></meta></data>' \
    $((RANDOM % 100)) "$2" "$1"
}

new_phone_device() {
  new_depot depot
  satchel depot --store depot form add "${root:?}/samples/tank.form.xml" --quiet
  rm -rf laptop invite
  satchel device --store laptop init --no-lock --invite invite --quiet \
    --code "$(satchel depot --store depot invite north --out invite --quiet | cut -d' ' -f2)"
}

# The first phone has one video of 1 GB. Each other has 20 submissions with a photo of 1 MB.
fill_phones() {
  fresh phones
  for n in $(seq "$phone_count"); do
    satchel device --store laptop phone add "phone-$n" --json | jq -r .token >"phones/$n.token"
    for k in $(seq $((n == 1 ? 1 : 20))); do
      tank_xml "$n-$k" a.jpg >"phones/$n-$k.xml"
      head -c $((n == 1 ? 1000000000 : 1000000)) /dev/urandom >"phones/$n-$k.jpg"
    done
  done
  find phones -name '*.jpg' -exec sha256sum {} + | cut -c1-64 | sort >sent
}

phone_client() {
  for xml in "phones/$1-"*.xml; do
    curl -sf -o /dev/null "$url/key/$(cat "phones/$1.token")/submission" \
      -F "xml_submission_file=@$xml" -F "a.jpg=@${xml%.xml}.jpg;filename=a.jpg" || return
  done
}

by_wifi() {
  copy laptop device
  rm -f address
  satchel device --store device serve --phones 127.0.0.1:0 --quiet >address 2>warnings &
  local server=$!
  until [ -s address ]; do sleep 0.1; done
  url=$(tail -1 address)
  clients=$phone_count measure wifi at_once phone_client
  awk '/VmHWM/ { print $2 }' "/proc/$server/status" >>results/wifi.kb
  kill "$server" && wait "$server"
  find device/photos -type f -size +100k -exec sha256sum {} + | cut -c1-64 | sort | cmp - sent
  satchel device --store device status --json >output
  expect '"PENDING":581,'
}

copy_phones() { cp -r phones received && sync; }

by_cable() {
  mkdir -p folder/instances/tank-{1..5000}
  for n in $(seq 5000); do
    tank_xml "$n" "" >"folder/instances/tank-$n/tank-$n.xml"
    echo "{\"form\":\"tank\",\"answers\":{\"level\":$((n % 100))}}"
  done >batch.jsonl
  for _ in $(seq "${rounds:?}"); do
    copy laptop device
    measure_satchel batch device --store device add --batch batch.jsonl
    copy laptop device
    measure_satchel cable device --store device collect folder --yes
    expect '"added":5000,'
  done
}

phones() {
  export no_proxy='*'
  new_phone_device
  by_cable
  fill_phones
  for _ in $(seq "$rounds"); do
    fresh received && sync
    measure phones-cp copy_phones
    by_wifi
  done
  row batch "5,000 reports on an XForm by add --batch"
  row cable "  The same as submissions in a phone's folder" "$(ratio batch cable) of that rate (target 0.50)"
  row phones-cp "580 photos of 1 MB and a video of 1 GB: cp -r and sync"
  row wifi "  From 30 phones at once, by OpenRosa" "$(ratio wifi phones-cp) x; all whole (target 192 MB)"
}
